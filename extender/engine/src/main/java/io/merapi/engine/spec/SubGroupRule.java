package io.merapi.engine.spec;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Splits some of a gang's pods into smaller gangs.
 *
 * @param name unlike that of the gang's other rules
 * @param size how many pods of a subgroup start together
 * @param minimum how many subgroups the gang needs
 * @param selector a test of a pod's labels that can be compared with others
 * @param keys pods that agree on these labels form one subgroup
 */
public record SubGroupRule(
    String name,
    int size,
    int minimum,
    Predicate<Map<String, String>> selector,
    List<String> keys,
    @Nullable TopologyWish topology) {

  /** The subgroup of a pod with these labels, or null if the rule does not cover it. */
  public @Nullable SubGroup apply(Map<String, String> labels) {
    List<String> values = keys.stream().map(key -> labels.getOrDefault(key, "")).toList();
    return selector.test(labels) && !values.contains("")
        ? new SubGroup(name, values, size, topology)
        : null;
  }
}
