package io.merapi.engine.spec;

import java.util.List;
import java.util.Map;

/** A node. A cordon appears as its taint. */
public record NodeSpec(
    String name, Map<String, String> labels, List<Taint> taints, Resources allocatable) {
  /** A taint that keeps new pods away. */
  public record Taint(String key, String value, String effect) {}
}
