package io.merapi.engine.share;

import io.merapi.engine.queue.Queue;
import io.merapi.engine.resource.Amounts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Hierarchical DRF: two queues are compared by dominant share and weight where their lineages part.
 * An ancestor counts only what is held by queues that want the same resource most. Otherwise a
 * sibling that fills the CPUs, which nobody else wants, would cost a queue its GPUs.
 */
final class ByDominantResource implements Division {
  private static final double TOLERANCE = 1e-9;

  /** One side of a comparison. */
  private record Branch(Queue queue, Holding holding) {}

  private record Kin(Queue ancestor, int resource) {}

  private final Pie pie;
  private final Map<Kin, List<Queue>> kin = new HashMap<>();
  private final Map<Queue, Integer> wantedMost = new HashMap<>();

  ByDominantResource(Pie pie) {
    this.pie = pie;
  }

  @Override
  public double[] rank(Queue queue) {
    return rankOverTime(queue, ByDominantResource::standingOf);
  }

  @Override
  public double[] rankOverTime(Queue queue, Function<Queue, Holding> average) {
    return Division.downTheTree(
        queue, level -> pie.dominantShare(heldUnder(level, queue, average)) / level.weight());
  }

  /** Here a share is a matter between two queues. */
  @Override
  public boolean isWithinShare(Queue queue, Amounts demand) {
    return true;
  }

  @Override
  public boolean mustYield(Queue holder, Amounts held, Queue claimant, Amounts demand) {
    Branch giver = branchOf(holder, claimant);
    Branch taker = branchOf(claimant, holder);
    Holding taken = taker.holding().plus(demand, 1);
    double takerAfter = pie.dominantShare(taken) / taker.queue().weight();
    double giverBefore = pie.dominantShare(giver.holding()) / giver.queue().weight();
    double giverAfter = pie.dominantShare(giver.holding().plus(held, -1)) / giver.queue().weight();
    // The first condition makes each reclaim a step toward balance, which cannot be taken back.
    return takerAfter < giverBefore - TOLERANCE
        && (takerAfter <= giverAfter + TOLERANCE
            || (isWithinItsPart(taker.queue(), taken)
                && !isWithinItsPart(giver.queue(), giver.holding())));
  }

  /** A queue's own gangs stand beside its children. */
  private Branch branchOf(Queue queue, Queue rival) {
    List<Queue> apart = queue.lineageApartFrom(rival);
    return apart.isEmpty()
        ? new Branch(queue, standingOf(queue))
        : new Branch(
            apart.getLast(), heldUnder(apart.getLast(), queue, ByDominantResource::standingOf));
  }

  private Holding heldUnder(Queue ancestor, Queue queue, Function<Queue, Holding> holding) {
    List<Queue> alike =
        kin.computeIfAbsent(
            new Kin(ancestor, wantedMostBy(queue)),
            key ->
                subtreeOf(ancestor).filter(each -> wantedMostBy(each) == key.resource()).toList());
    return resource -> alike.stream().mapToDouble(each -> holding.apply(each).of(resource)).sum();
  }

  private int wantedMostBy(Queue queue) {
    return wantedMost.computeIfAbsent(
        queue, _ -> pie.dominantResource(Holding.in(queue.own().requested().total())));
  }

  private static Holding standingOf(Queue queue) {
    return Holding.in(queue.own().standing().total());
  }

  private static Stream<Queue> subtreeOf(Queue queue) {
    return Stream.concat(
        Stream.of(queue), queue.children().stream().flatMap(ByDominantResource::subtreeOf));
  }

  /** Only one that is not may lose a gang so large that it falls behind the claimant. */
  private boolean isWithinItsPart(Queue queue, Holding holding) {
    return pie.resources()
        .allMatch(resource ->
            pie.size(resource) == 0
                || holding.of(resource) <= partOf(queue, resource) * (1 + TOLERANCE));
  }

  /**
   * What its weight gives it of its parent's part or capability, among the queues that ask for
   * anything.
   */
  private double partOf(Queue queue, int resource) {
    Queue parent = queue.parent();
    if (parent == null) {
      return (double) pie.size(resource);
    }
    long weights =
        parent.children().stream()
            .filter(child ->
                child.equals(queue) || !child.total().requested().total().snapshot().isEmpty())
            .mapToLong(Queue::weight)
            .sum();
    return Math.min(partOf(parent, resource), (double) parent.limit(resource))
        * queue.weight()
        / (double) weights;
  }
}
