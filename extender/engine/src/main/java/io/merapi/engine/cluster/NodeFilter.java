package io.merapi.engine.cluster;

import org.jspecify.annotations.Nullable;

/**
 * The fit rules that the scheduler configuration adds. Each gives null where the node will do, or
 * else words that can follow "3 nodes with".
 */
public interface NodeFilter {
  NodeFilter NONE = (_, _) -> null;

  /** What holds whatever is on the node. */
  @Nullable String objection(Pod pod, Node node);

  /** Whether it might object to one gang's pods, and not to the like pods of another. */
  default boolean tellsGangsApart() {
    return false;
  }

  /** What the coming of other pods can mend. */
  default @Nullable String imbalance(Pod pod, Node node) {
    return null;
  }

  /** Whether this pod's coming can mend an imbalance. */
  default boolean isEasedBy(Pod pod) {
    return false;
  }
}
