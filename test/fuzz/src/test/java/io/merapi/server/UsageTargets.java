package io.merapi.server;

import io.merapi.fuzz.Target;
import java.util.List;

/** The stored form of past usage. */
public final class UsageTargets {
  private static final String SAMPLE =
      """
      {"version": 1, "at": "2026-01-31T12:00:00Z", "namespaces": {},
       "queues": {"vision": {"average": {"cpu": 1500.5}, "held": {"cpu": 2000}}}}
      """;

  private UsageTargets() {}

  public static List<Target> all() {
    return List.of(Target.ofText("stored-usage", UsageFormat::read, SAMPLE));
  }
}
