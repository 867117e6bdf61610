package io.merapi.engine.gang;

import io.merapi.engine.spec.GroupSpec;
import java.util.Map;
import java.util.TreeMap;

/** The members that must start together: so many in all, and among them so many of some roles. */
public record Quorum(int total, Map<String, Integer> byRole) {
  public static final Quorum ONE = new Quorum(1, Map.of());

  static Quorum of(GroupSpec spec) {
    Map<String, Integer> byRole = new TreeMap<>(spec.minTaskMember());
    byRole.values().removeIf(count -> count <= 0);
    // Volcano ignores the tasks' minimums when they add up to more than the group's.
    boolean rolesApply =
        byRole.values().stream().mapToLong(count -> count).sum() <= spec.minMember();
    return new Quorum(Math.max(1, spec.minMember()), rolesApply ? byRole : Map.of());
  }

  /** What is still wanted once these members are counted. */
  public Quorum less(Headcount present) {
    Map<String, Integer> missing = new TreeMap<>();
    int missingInRoles = 0;
    for (Map.Entry<String, Integer> role : byRole.entrySet()) {
      int count = role.getValue() - present.of(role.getKey());
      if (count > 0) {
        missing.put(role.getKey(), count);
        missingInRoles += count;
      }
    }
    return new Quorum(Math.max(missingInRoles, total - present.total()), missing);
  }

  public boolean isEmpty() {
    return total == 0;
  }
}
