package io.merapi.engine.world;

import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.SubGroupRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rules of subgroups once more. They expect each rule to have one label and no selector. */
public final class Partitions {
  private Partitions() {}

  /** Null for a pod that is in no subgroup. */
  public static @Nullable SubGroupRule ruleOf(GroupSpec group, PodSpec pod) {
    return group.subGroups().stream()
        .filter(rule -> pod.labels().containsKey(rule.keys().getFirst()))
        .findFirst()
        .orElse(null);
  }

  /** Those of the pods that are in this one's subgroup, or just itself if it is in none. */
  public static List<PodSpec> peersOf(GroupSpec group, PodSpec pod, List<PodSpec> pods) {
    SubGroupRule rule = ruleOf(group, pod);
    if (rule == null) {
      return List.of(pod);
    }
    String key = rule.keys().getFirst();
    return pods.stream()
        .filter(other ->
            rule.equals(ruleOf(group, other))
                && pod.labels().get(key).equals(other.labels().get(key)))
        .toList();
  }

  /** Whether the pod is in no subgroup, or these members make its subgroup whole. */
  public static boolean isWhole(GroupSpec group, PodSpec pod, List<PodSpec> members) {
    SubGroupRule rule = ruleOf(group, pod);
    return rule == null || peersOf(group, pod, members).size() >= rule.size();
  }

  /** The waiting pods whose subgroups would be whole if all started. */
  public static List<PodSpec> completable(
      GroupSpec group, List<PodSpec> standing, List<PodSpec> waiting) {
    return waiting.stream()
        .filter(pod -> isWhole(group, pod, Rules.join(standing, waiting)))
        .toList();
  }

  static boolean areEnough(GroupSpec group, List<PodSpec> members) {
    return group.subGroups().stream()
        .allMatch(rule ->
            members.stream()
                    .filter(pod -> rule.equals(ruleOf(group, pod)) && isWhole(group, pod, members))
                    .map(pod -> pod.labels().get(rule.keys().getFirst()))
                    .distinct()
                    .count()
                >= rule.minimum());
  }
}
