package io.merapi.engine.cluster;

import io.merapi.engine.device.CardOrder;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.spec.Grant;
import java.util.List;
import java.util.Objects;

/** A node for a pod, and its cards there. */
public record Spot(Pod pod, Node node, Grant grant) {
  public static Amounts demandOf(List<Spot> spots) {
    Amounts demand = Amounts.NONE;
    for (Spot spot : spots) {
      demand = demand.plus(spot.amounts(), 1);
    }
    return demand;
  }

  /** Where this pod is now. */
  public static Spot of(Pod placed) {
    return new Spot(placed, Objects.requireNonNull(placed.node()), placed.grant());
  }

  public static List<Spot> of(List<Pod> placed) {
    return placed.stream().map(Spot::of).toList();
  }

  /** With the best cards that a node has for a pod that fits it. */
  public static Spot on(Node node, Pod pod, CardOrder order) {
    return new Spot(
        pod,
        node,
        pod.cardWish().isEmpty()
            ? Grant.NONE
            : Objects.requireNonNull(node.searchCardsFor(pod).best(order)));
  }

  /** What the pod takes there. */
  public Amounts amounts() {
    return pod.shape().requestWith(grant);
  }
}
