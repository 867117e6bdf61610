package io.merapi.engine.scoring;

import io.merapi.engine.cluster.Node;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleSupplier;

/** A running sum for each value of some node labels. */
final class Neighbourhoods {
  private static final class Sum {
    private double value;
  }

  private final Map<String, Map<String, Sum>> byKey = new LinkedHashMap<>();

  Neighbourhoods(Collection<String> keys) {
    keys.forEach(key -> byKey.put(key, new HashMap<>()));
  }

  /** Adds to the sum for the node's value of the label, if it has one. */
  void add(String key, Node node, double amount) {
    if (node.label(key) != null) {
      sumFor(key, node).value += amount;
    }
  }

  boolean hasEveryLabel(Node node) {
    return byKey.keySet().stream().allMatch(key -> node.label(key) != null);
  }

  /** Reads the total of the node's sums, as they are at each call. */
  DoubleSupplier totalAround(Node node) {
    List<Sum> sums = new ArrayList<>();
    for (String key : byKey.keySet()) {
      if (node.label(key) != null) {
        sums.add(sumFor(key, node));
      }
    }
    return () -> {
      double total = 0;
      for (Sum sum : sums) {
        total += sum.value;
      }
      return total;
    };
  }

  private Sum sumFor(String key, Node node) {
    return Objects.requireNonNull(byKey.get(key))
        .computeIfAbsent(Objects.requireNonNull(node.label(key)), _ -> new Sum());
  }
}
