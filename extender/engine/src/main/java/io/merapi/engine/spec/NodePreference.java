package io.merapi.engine.spec;

/**
 * A figure for each node, going by its spec alone. Implementations are pure, and equal when they
 * say the same, so that like pods share a shape.
 */
public interface NodePreference {
  NodePreference NONE = node -> 0;

  double of(NodeSpec node);
}
