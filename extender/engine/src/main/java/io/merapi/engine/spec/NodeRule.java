package io.merapi.engine.spec;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which nodes a pod may use, going by their names, labels and taints alone. Implementations are
 * pure, and equal when they say the same, so that like pods share their answers.
 */
public interface NodeRule {
  NodeRule ANY_NODE = node -> null;

  /** Null where the node will do, or else words that can follow "3 nodes with". */
  @Nullable String objection(NodeSpec node);

  /** Those of each of its parts, if it has any. */
  default Stream<String> objections(NodeSpec node) {
    return Stream.ofNullable(objection(node));
  }
}
