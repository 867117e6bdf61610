package io.merapi.engine.spec;

import org.jspecify.annotations.Nullable;

/**
 * Which nodes a pod may use, going by their names, labels and taints alone. Implementations are
 * pure, and equal when they say the same, so that like pods share their answers.
 */
public interface NodeRule {
  NodeRule ANY_NODE = node -> null;

  /** Null where the node will do, or else words that can follow "3 nodes with". */
  @Nullable String objection(NodeSpec node);
}
