package io.merapi.engine.scoring;

import io.merapi.engine.cluster.Cluster;
import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.SpreadRule;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.DoubleSupplier;

/** {@code ScheduleAnyway} spread: how many of the selected pods are around a node. */
final class SpreadGauge implements Gauge {
  private final List<SpreadRule> rules;
  private final double[] weights;
  private final Neighbourhoods counts;

  SpreadGauge(Cluster cluster, List<SpreadRule> rules, List<Node> field) {
    this.rules = rules;
    counts = new Neighbourhoods(rules.stream().map(rule -> rule.term().topologyKey()).toList());
    weights = rules.stream().mapToDouble(rule -> weightOf(rule, field)).toArray();
    double mean = Arrays.stream(weights).average().orElseThrow();
    for (int index = 0; index < weights.length; index++) {
      weights[index] /= mean;
      int rule = index;
      cluster.podsSelectedBy(rules.get(rule).term()).forEach(pod -> count(rule, pod));
    }
  }

  /** The least crowded node gets all, and the most crowded less the smaller the allowed skew is. */
  static Criterion.Scale scaleFor(List<SpreadRule> rules) {
    double slack = rules.stream().mapToDouble(rule -> rule.maxSkew() - 1).sum();
    return (reading, lowest, highest) ->
        reading == lowest ? 1 : 1 - (reading - lowest) / (highest - lowest + slack);
  }

  @Override
  public DoubleSupplier attachTo(Node node) {
    return counts.hasEveryLabel(node) ? counts.totalAround(node) : () -> Double.NaN;
  }

  @Override
  public void notePlaced(Pod pod, Node node) {
    for (int rule = 0; rule < rules.size(); rule++) {
      if (rules.get(rule).term().matches(pod.spec())) {
        count(rule, pod);
      }
    }
  }

  /** As in Kubernetes, a label with many values weighs more, since each has fewer pods. */
  private static double weightOf(SpreadRule rule, List<Node> field) {
    String key = rule.term().topologyKey();
    return Math.log(
        2.0
            + field.stream()
                .map(node -> node.label(key))
                .filter(Objects::nonNull)
                .distinct()
                .count());
  }

  private void count(int index, Pod pod) {
    SpreadRule rule = rules.get(index);
    Node node = pod.node();
    NodeSpec spec = node == null ? null : node.spec();
    if (node != null
        && spec != null
        && !pod.spec().terminating()
        && rule.nodes().objection(spec) == null) {
      counts.add(rule.term().topologyKey(), node, weights[index]);
    }
  }
}
