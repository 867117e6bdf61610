package io.merapi.engine.eviction;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.resource.ResourceIndex;
import io.merapi.engine.spec.CardShare;
import io.merapi.engine.spec.CardSpec;

/** Counts a pod's GPUs in one unit, however it asked for them. No decision depends on it. */
final class Gpus {
  private Gpus() {}

  static double heldBy(Pod pod, ResourceIndex resources) {
    double gpus = 0;
    for (int resource = 0; resource < pod.held().size(); resource++) {
      if (resources.isGpu(resource)) {
        gpus += (double) pod.held().get(resource);
      }
    }
    Node node = pod.node();
    return node == null
        ? gpus
        : gpus + pod.grant().shares().stream().mapToDouble(share -> partOf(share, node)).sum();
  }

  /** By memory, which every share has. It is nothing of a card that its node no longer lists. */
  private static double partOf(CardShare share, Node node) {
    for (CardSpec card : node.cards().spec().cards()) {
      if (card.uuid().equals(share.card()) && card.memory() > 0) {
        return (double) share.memory() / card.memory();
      }
    }
    return 0;
  }
}
