package io.merapi.engine.cluster;

import org.jspecify.annotations.Nullable;

/** The fit rules that the scheduler configuration adds. */
public interface NodeFilter {
  NodeFilter NONE = (_, _) -> null;

  /** Null where the node will do, or else words that can follow "3 nodes with". */
  @Nullable String objection(Pod pod, Node node);

  /** Whether this pod's coming can let others onto its node. */
  default boolean isEasedBy(Pod pod) {
    return false;
  }
}
