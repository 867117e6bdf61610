package io.merapi.discovery.graph;

import java.util.Locale;
import java.util.regex.Pattern;

/** The spellings of a host's name. */
public final class HostNames {
  private static final Pattern ADDRESS = Pattern.compile("\\d+(\\.\\d+){3}");
  private static final Pattern FOREIGN = Pattern.compile("[^a-z0-9.]");
  private static final Pattern DOT = Pattern.compile("[-.]*\\.[-.]*");
  private static final Pattern EDGES = Pattern.compile("^[-.]+|[-.]+$");

  private HostNames() {}

  /** As a node could be called: in lower case, with a hyphen for what Kubernetes does not allow. */
  public static String fullName(String host) {
    String allowed = FOREIGN.matcher(host.toLowerCase(Locale.ROOT)).replaceAll("-");
    return EDGES.matcher(DOT.matcher(allowed).replaceAll(".")).replaceAll("");
  }

  /** The full name without its domain. */
  public static String shortName(String host) {
    String full = fullName(host);
    int dot = full.indexOf('.');
    return dot < 0 || ADDRESS.matcher(full).matches() ? full : full.substring(0, dot);
  }
}
