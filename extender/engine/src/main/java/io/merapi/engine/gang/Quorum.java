package io.merapi.engine.gang;

import io.merapi.engine.spec.SubGroupRule;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The members that must start together: so many in all, and among them so many of some roles and so
 * many whole subgroups.
 *
 * @param total the fewest that could do. It can take more, as subgroups start whole
 */
public record Quorum(int total, Map<String, Integer> byRole, SubGroupQuorum subGroups) {
  public static final Quorum ONE = of(1);

  /** Any so many. */
  public static Quorum of(int total) {
    return new Quorum(total, Map.of(), SubGroupQuorum.NONE);
  }

  /** As a PodGroup with these fields has it. */
  public static Quorum of(
      int minMember, Map<String, Integer> minTaskMember, List<SubGroupRule> rules) {
    Map<String, Integer> byRole = new TreeMap<>(minTaskMember);
    byRole.values().removeIf(count -> count <= 0);
    // Volcano ignores the tasks' minimums when they add up to more than the group's.
    boolean rolesApply = byRole.values().stream().mapToLong(count -> count).sum() <= minMember;
    SubGroupQuorum subGroups = SubGroupQuorum.of(rules);
    return new Quorum(
        Math.max(Math.max(1, minMember), subGroups.fewestPods()),
        rolesApply ? byRole : Map.of(),
        subGroups);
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
    SubGroupQuorum rest = subGroups.less(present);
    return new Quorum(
        Math.max(Math.max(missingInRoles, rest.fewestPods()), total - present.total()),
        missing,
        rest);
  }

  /**
   * Whether nothing is wanted beyond these members, at a cost that does not grow with them. They
   * must be counted by what their subgroups {@link SubGroupQuorum#lackOf lack} here.
   */
  public boolean isMetBy(Headcount present) {
    return present.total() >= total
        && byRole.entrySet().stream().allMatch(role -> present.of(role.getKey()) >= role.getValue())
        && subGroups.wanted().entrySet().stream()
            .allMatch(rule -> present.wholeSubGroupsOf(rule.getKey().name()) >= rule.getValue());
  }

  public boolean isEmpty() {
    return total == 0;
  }
}
