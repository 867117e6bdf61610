package io.merapi.engine.world;

import io.merapi.engine.spec.NodeRule;
import io.merapi.engine.spec.NodeSpec;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Selects pods, or untainted nodes, that have all of some labels. */
record HasLabels(Map<String, String> wanted) implements NodeRule, Predicate<Map<String, String>> {
  static HasLabels of(String labels) {
    return new HasLabels(Shorthand.labels(labels));
  }

  @Override
  public boolean test(Map<String, String> labels) {
    return labels.entrySet().containsAll(wanted.entrySet());
  }

  @Override
  public @Nullable String objection(NodeSpec node) {
    if (!node.taints().isEmpty()) {
      return "a taint";
    }
    return test(node.labels()) ? null : "other labels";
  }
}
