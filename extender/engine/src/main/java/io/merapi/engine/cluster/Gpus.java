package io.merapi.engine.cluster;

import io.merapi.engine.spec.Allocation;
import io.merapi.engine.spec.CardShare;
import io.merapi.engine.spec.CardSpec;
import io.merapi.engine.spec.CardWish;
import io.merapi.engine.spec.Grant;
import io.merapi.engine.spec.NodeCards;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Resources;
import java.util.List;
import java.util.Map;

/** Counts GPUs in one unit, however they are asked for. A share of a card counts by its memory. */
public final class Gpus {
  private Gpus() {}

  public static double on(NodeSpec node) {
    return wholeIn(node.allocatable()) + node.cards().cards().size();
  }

  public static double wholeIn(Resources resources) {
    double gpus = 0;
    for (Map.Entry<String, Long> amount : resources.amounts().entrySet()) {
      gpus += Resources.isWholeGpus(amount.getKey()) ? (double) amount.getValue() : 0;
    }
    return gpus;
  }

  /** What a pod asks for, where a share is measured against the first card that there is. */
  public static double askedBy(PodSpec pod, long memoryOfACard) {
    double gpus = wholeIn(pod.shape().request());
    for (CardWish.Ask ask :
        memoryOfACard > 0 ? pod.shape().cards().asks() : List.<CardWish.Ask>of()) {
      gpus += (double) ask.cards() * ask.memoryOn(memoryOfACard) / memoryOfACard;
    }
    return gpus;
  }

  /** Bound or only planned. */
  public static double heldBy(Pod pod) {
    Node node = pod.node();
    return node == null ? 0 : heldBy(pod.spec(), pod.grant(), node.cards().spec());
  }

  public static double heldBy(PodSpec pod, Grant grant, NodeCards cards) {
    double gpus = wholeHeldBy(pod, grant);
    for (CardShare share : grant.shares()) {
      gpus += partOf(share, cards);
    }
    return gpus;
  }

  public static double wholeHeldBy(PodSpec pod, Grant grant) {
    double charged = 0;
    for (Allocation claim : grant.claims()) {
      charged += wholeIn(claim.charge());
    }
    return Math.max(charged, wholeIn(pod.shape().request()));
  }

  /** It is nothing of a card that its node no longer lists. */
  public static double partOf(CardShare share, NodeCards cards) {
    for (CardSpec card : cards.cards()) {
      if (card.uuid().equals(share.card()) && card.memory() > 0) {
        return (double) share.memory() / card.memory();
      }
    }
    return 0;
  }
}
