package io.merapi.engine.cluster;

import io.merapi.engine.device.CardOrder;
import io.merapi.engine.device.CardSearch;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.Tally;
import io.merapi.engine.spec.Allocation;
import io.merapi.engine.spec.Grant;
import java.util.List;
import java.util.Objects;

/** A node for a pod, and its cards and devices there. */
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

  /**
   * With the best cards that a node has for a pod that fits it, or the smallest if what the best
   * come to would pass a limit.
   */
  public static Spot on(Node node, Pod pod, CardOrder order) {
    if (pod.cardWish().isEmpty()) {
      return new Spot(pod, node, Grant.NONE).withFreshForecast();
    }
    CardSearch search =
        order == CardOrder.ROOMIEST ? node.searchCardsFor(pod) : node.searchNearCardsFor(pod);
    Spot best = new Spot(pod, node, Objects.requireNonNull(search.best(order))).withFreshForecast();
    return pod.shape().mayTakeMore() && best.passesALimit()
        ? new Spot(
                pod,
                node,
                Objects.requireNonNull(node.searchCardsFor(pod).best(CardOrder.SMALLEST)))
            .withFreshForecast()
        : best;
  }

  /** What their cards come to beyond what the pods count as while they wait. */
  public static Amounts beyondRequests(List<Spot> spots) {
    Tally requested = new Tally();
    spots.forEach(spot -> requested.add(spot.pod.request(), 1));
    return demandOf(spots).beyond(requested);
  }

  /**
   * With the devices that its claims would get as the ledger stands, if they would get any. Unlike
   * cards, those are not ours to choose, so an earlier forecast binds nobody.
   */
  public Spot withFreshForecast() {
    List<Allocation> forecast =
        pod.claimWish().isEmpty() ? null : node.devices().forecast(pod.claimWish());
    return forecast == null ? this : new Spot(pod, node, grant.with(forecast));
  }

  /** What the pod takes there. */
  public Amounts amounts() {
    return pod.shape().requestWith(grant);
  }

  private boolean passesALimit() {
    Amounts amounts = amounts();
    Tenant tenant = pod.tenant();
    return node.roomFor(amounts) == 0
        || (tenant != null
            && (tenant.overrun(amounts) != null || tenant.overrun(amounts, node) != null));
  }
}
