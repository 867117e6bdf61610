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
import java.util.TreeMap;

/** Counts GPUs in one unit, however they are asked for. A share of a card counts by its memory. */
public final class Gpus {
  private Gpus() {}

  /** One card can be offered under several names. */
  public static double on(NodeSpec node) {
    long whole = 0;
    for (Map.Entry<String, Long> amount : node.allocatable().amounts().entrySet()) {
      whole = Resources.isWholeGpus(amount.getKey()) ? Math.max(whole, amount.getValue()) : whole;
    }
    return (double) whole + node.cards().cards().size();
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
    NodeSpec spec = node == null ? null : node.spec();
    return spec == null
        ? wholeHeldBy(pod.spec(), pod.grant())
        : heldBy(pod.spec(), pod.grant(), spec);
  }

  public static double heldBy(PodSpec pod, Grant grant, NodeSpec node) {
    double gpus = wholeHeldBy(pod, grant);
    for (CardShare share : grant.shares()) {
      gpus += partOf(share, node.cards());
    }
    for (long memory : claimedParts(grant).values()) {
      gpus += partOf(memory, node);
    }
    return gpus;
  }

  /** The memory of the shares and MIG instances that claims hold, by resource. */
  public static Map<String, Long> claimedParts(Grant grant) {
    Map<String, Long> parts = new TreeMap<>();
    for (Allocation claim : grant.claims()) {
      claim
          .charge()
          .amounts()
          .forEach((name, amount) -> {
            if (name.startsWith("memory.deviceclass/vgpu.")
                || name.startsWith("memory.deviceclass/mig.")) {
              parts.merge(name, amount, Long::sum);
            }
          });
    }
    return parts;
  }

  /** Of a card that is offered whole to claims too, and else nothing. */
  public static double partOf(long claimedMemory, NodeSpec node) {
    Map<String, Long> amounts = node.allocatable().amounts();
    for (Map.Entry<String, Long> cards : amounts.entrySet()) {
      long memory =
          Resources.isWholeGpus(cards.getKey())
              ? amounts.getOrDefault("memory." + cards.getKey(), 0L)
              : 0;
      if (memory > 0) {
        return (double) claimedMemory * cards.getValue() / memory;
      }
    }
    return 0;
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
