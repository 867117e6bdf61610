package io.merapi.translate;

import io.merapi.api.Selector;
import io.merapi.api.scheduling.SubGroupPolicy;
import io.merapi.engine.spec.SubGroupRule;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Reads a PodGroup's {@code subGroupPolicy}. */
final class SubGroupPolicies {
  private SubGroupPolicies() {}

  /** Throws an {@link IllegalArgumentException} that names a policy which cannot be used. */
  static List<SubGroupRule> read(List<SubGroupPolicy> policies, Consumer<String> ignored) {
    List<SubGroupRule> rules = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (SubGroupPolicy policy : policies) {
      String path = "spec.subGroupPolicy[%d]".formatted(rules.size());
      String name =
          policy.name() == null || policy.name().isEmpty() ? "#" + rules.size() : policy.name();
      if (!names.add(name)) {
        throw new IllegalArgumentException(
            "%s has the name of an earlier policy, %s".formatted(path, name));
      }
      rules.add(
          new SubGroupRule(
              name,
              Math.max(1, policy.subGroupSize()),
              policy.minSubGroups(),
              selectorOf(policy, path),
              List.copyOf(policy.matchLabelKeys()),
              TopologyWishes.read(policy.networkTopology(), path + ".networkTopology", ignored)));
    }
    return List.copyOf(rules);
  }

  private static Selector selectorOf(SubGroupPolicy policy, String path) {
    Selector selector =
        policy.labelSelector() == null ? Selector.EVERYTHING : Selector.of(policy.labelSelector());
    try {
      selector.checkAsLabelSelector();
    } catch (IllegalArgumentException fault) {
      throw new IllegalArgumentException(
          "%s.labelSelector cannot be read: %s".formatted(path, fault.getMessage()), fault);
    }
    return selector;
  }
}
