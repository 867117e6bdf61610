package io.merapi.engine.cluster;

import io.merapi.engine.spec.NodeRule;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodTerm;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** For one pod term, how many placed pods it selects under each value of its node label. */
public final class Census {
  /**
   * What is counted.
   *
   * @param spreadOver for a spread rule, the nodes that count; null for affinity of either sign
   */
  record Key(PodTerm term, @Nullable NodeRule spreadOver) {}

  private final Key key;
  private final Nodes nodes;
  private final Map<String, Integer> selected = new HashMap<>();
  private final Map<String, Integer> objectors = new HashMap<>();

  /** How many label values have each count above zero, so that the lowest is at hand. */
  private final NavigableMap<Integer, Integer> valuesByCount = new TreeMap<>();

  private int valueCount;
  private long valueCountVersion = -1;
  private int users;

  Census(Key key, Nodes nodes) {
    this.key = key;
    this.nodes = nodes;
  }

  public String topologyKey() {
    return key.term().topologyKey();
  }

  Key key() {
    return key;
  }

  boolean selectsNobody() {
    return selected.isEmpty();
  }

  int selectedBeside(Node node) {
    String value = node.label(topologyKey());
    return value == null ? 0 : selected.getOrDefault(value, 0);
  }

  /** Whether a pod beside this node has the term as its anti-affinity. */
  boolean hasObjectorBeside(Node node) {
    return !objectors.isEmpty() && objectors.containsKey(node.label(topologyKey()));
  }

  /** The count that skew is measured from. */
  int lowestCount(int minDomains) {
    if (valueCountVersion != nodes.version()) {
      valueCountVersion = nodes.version();
      valueCount =
          (int)
              nodes.all().stream()
                  .map(this::countedValue)
                  .filter(Objects::nonNull)
                  .distinct()
                  .count();
    }
    boolean someValueIsEmpty =
        selected.isEmpty() || selected.size() < Math.max(valueCount, minDomains);
    return someValueIsEmpty ? 0 : valuesByCount.firstKey();
  }

  void countSelected(Pod pod, Node node, int change) {
    String value = countedValue(node);
    // kube-scheduler leaves terminating pods out of spread, but not out of affinity.
    if (value == null || (key.spreadOver() != null && pod.spec().terminating())) {
      return;
    }
    int before = selected.getOrDefault(value, 0);
    adjust(selected, value, change);
    if (before > 0) {
      adjust(valuesByCount, before, -1);
    }
    if (before + change > 0) {
      adjust(valuesByCount, before + change, 1);
    }
  }

  void countObjector(Node node, int change) {
    String value = node.label(topologyKey());
    if (value != null) {
      adjust(objectors, value, change);
    }
  }

  /** Returns how many rules now read this census. */
  int countUsers(int change) {
    users += change;
    return users;
  }

  private @Nullable String countedValue(Node node) {
    NodeSpec spec = node.spec();
    NodeRule rule = key.spreadOver();
    return spec == null || (rule != null && rule.objection(spec) != null)
        ? null
        : node.label(topologyKey());
  }

  private static <K> void adjust(Map<K, Integer> counts, K key, int change) {
    counts.merge(key, change, (count, added) -> count + added == 0 ? null : count + added);
  }
}
