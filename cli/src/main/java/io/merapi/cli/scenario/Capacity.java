package io.merapi.cli.scenario;

import io.merapi.engine.cluster.Gpus;
import io.merapi.engine.spec.CardShare;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Resources;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Counts the GPUs and cores of nodes and of pods. A share of a card is a fraction, by its memory.
 */
public final class Capacity {
  private static final double MILLICORES = 1_000;

  private final Collection<NodeSpec> nodes;
  private final Map<String, Long> memoryOfCards = new LinkedHashMap<>();

  public Capacity(Collection<NodeSpec> nodes) {
    this.nodes = nodes;
    nodes.forEach(node ->
        node.cards()
            .cards()
            .forEach(card -> memoryOfCards.put(card.uuid(), Math.max(1, card.memory()))));
  }

  public double gpus() {
    return nodes.stream().mapToDouble(Gpus::on).sum();
  }

  int mostGpusOnANode() {
    return (int) nodes.stream().mapToDouble(Gpus::on).max().orElse(0);
  }

  public double cores() {
    return nodes.stream().mapToDouble(node -> coresIn(node.allocatable())).sum();
  }

  /** A pod that has no cards yet is measured against the first that there is. */
  public double gpusOf(PodSpec pod) {
    if (pod.grant().isEmpty()) {
      return Gpus.askedBy(
          pod, memoryOfCards.isEmpty() ? 0 : memoryOfCards.values().iterator().next());
    }
    double gpus = Gpus.wholeIn(pod.shape().request());
    for (CardShare share : pod.grant().shares()) {
      gpus += (double) share.memory() / memoryOfCards.getOrDefault(share.card(), Long.MAX_VALUE);
    }
    return gpus;
  }

  public static double coresOf(PodSpec pod) {
    return coresIn(pod.shape().request());
  }

  private static double coresIn(Resources resources) {
    return resources.amounts().getOrDefault(Resources.CPU, 0L) / MILLICORES;
  }
}
