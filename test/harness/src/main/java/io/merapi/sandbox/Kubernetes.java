package io.merapi.sandbox;

import java.util.regex.Pattern;

/** What the release of Kubernetes can do that {@code scripts/tools} provides. */
public final class Kubernetes {
  private static final Pattern BEFORE_DRA = Pattern.compile("1\\.([12]?[0-9]|3[0-3])\\..*");

  private Kubernetes() {}

  /** Whether it serves {@code resource.k8s.io/v1}. */
  public static boolean hasDra() {
    return !BEFORE_DRA.matcher(System.getenv().getOrDefault("MERAPI_KUBERNETES", "")).matches();
  }
}
