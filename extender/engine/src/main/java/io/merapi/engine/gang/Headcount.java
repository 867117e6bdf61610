package io.merapi.engine.gang;

import java.util.HashMap;
import java.util.Map;

/** A number of members, in all and for each role. */
public final class Headcount {
  private final Map<String, Integer> byRole = new HashMap<>();
  private int total;

  public void add(String role, int change) {
    total += change;
    byRole.merge(role, change, (count, added) -> count + added == 0 ? null : count + added);
  }

  public int total() {
    return total;
  }

  public int of(String role) {
    return byRole.getOrDefault(role, 0);
  }
}
