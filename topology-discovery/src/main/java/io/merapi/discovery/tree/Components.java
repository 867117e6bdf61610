package io.merapi.discovery.tree;

import java.util.HashMap;
import java.util.Map;

/** Sets of switches that grow by joining. Each goes by the least id in it. */
final class Components {
  private final Map<String, String> parents = new HashMap<>();

  String of(String id) {
    String root = id;
    for (String parent = parents.get(root); parent != null; parent = parents.get(root)) {
      root = parent;
    }
    if (!root.equals(id)) {
      parents.put(id, root);
    }
    return root;
  }

  void join(String one, String other) {
    String first = of(one);
    String second = of(other);
    int order = first.compareTo(second);
    if (order < 0) {
      parents.put(second, first);
    } else if (order > 0) {
      parents.put(first, second);
    }
  }
}
