package io.merapi.engine.gang;

import io.merapi.engine.spec.SubGroup;
import io.merapi.engine.spec.SubGroupRule;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The part of a quorum that counts subgroups.
 *
 * @param wanted how many more whole subgroups each rule needs, where it needs any
 * @param counted the members that each subgroup has already
 */
public record SubGroupQuorum(Map<SubGroupRule, Integer> wanted, Map<SubGroup, Integer> counted) {
  static final SubGroupQuorum NONE = new SubGroupQuorum(Map.of(), Map.of());

  static SubGroupQuorum of(List<SubGroupRule> rules) {
    Map<SubGroupRule, Integer> wanted = new LinkedHashMap<>();
    rules.stream()
        .filter(rule -> rule.minimum() > 0)
        .forEach(rule -> wanted.put(rule, rule.minimum()));
    return new SubGroupQuorum(wanted, Map.of());
  }

  /** How many more members would make the subgroup whole. */
  public int lackOf(SubGroup subGroup) {
    return Math.max(0, subGroup.size() - counted.getOrDefault(subGroup, 0));
  }

  SubGroupQuorum less(Headcount present) {
    if (present.bySubGroup().isEmpty()) {
      return this;
    }
    Map<SubGroup, Integer> together = new HashMap<>(counted);
    Map<String, Integer> completed = new HashMap<>();
    present
        .bySubGroup()
        .forEach((subGroup, count) -> {
          together.merge(subGroup, count, Integer::sum);
          if (lackOf(subGroup) > 0 && lackOf(subGroup) <= count) {
            completed.merge(subGroup.rule(), 1, Integer::sum);
          }
        });
    Map<SubGroupRule, Integer> rest = new LinkedHashMap<>(wanted);
    rest.replaceAll((rule, count) -> count - completed.getOrDefault(rule.name(), 0));
    rest.values().removeIf(count -> count <= 0);
    return new SubGroupQuorum(rest, together);
  }

  /** With the subgroups that are nearest to being whole. */
  int fewestPods() {
    long pods = 0;
    for (Map.Entry<SubGroupRule, Integer> each : wanted.entrySet()) {
      SubGroupRule rule = each.getKey();
      int[] lacks =
          counted.keySet().stream()
              .filter(subGroup -> subGroup.rule().equals(rule.name()))
              .mapToInt(this::lackOf)
              .filter(lack -> lack > 0)
              .sorted()
              .limit(each.getValue())
              .toArray();
      long fresh = (long) (each.getValue() - lacks.length) * rule.size();
      pods = Math.min(Integer.MAX_VALUE, pods + Arrays.stream(lacks).asLongStream().sum() + fresh);
    }
    return (int) pods;
  }
}
