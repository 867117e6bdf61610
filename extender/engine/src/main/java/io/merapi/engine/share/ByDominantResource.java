package io.merapi.engine.share;

import io.merapi.engine.queue.Queue;
import io.merapi.engine.resource.Amounts;
import java.util.List;
import java.util.function.Function;

/**
 * Hierarchical DRF: two queues are compared by dominant share and weight where their lineages part.
 */
final class ByDominantResource implements Division {
  private static final double TOLERANCE = 1e-9;

  /** One side of a comparison. */
  private record Branch(Queue queue, Holding holding) {}

  private final Pie pie;

  ByDominantResource(Pie pie) {
    this.pie = pie;
  }

  @Override
  public double[] rank(Queue queue) {
    return rankOverTime(queue, level -> Holding.in(level.total().standing().total()));
  }

  @Override
  public double[] rankOverTime(Queue queue, Function<Queue, Holding> average) {
    return Division.downTheTree(
        queue, level -> pie.dominantShare(average.apply(level)) / level.weight());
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
    double taken = pie.dominantShare(taker.holding().plus(demand, 1));
    double takerAfter = taken / taker.queue().weight();
    double giverBefore = pie.dominantShare(giver.holding()) / giver.queue().weight();
    double giverAfter = pie.dominantShare(giver.holding().plus(held, -1)) / giver.queue().weight();
    // The first condition makes each reclaim a step toward balance, which cannot be taken back.
    return takerAfter < giverBefore - TOLERANCE
        && (takerAfter <= giverAfter + TOLERANCE || taken <= partOf(taker.queue()) + TOLERANCE);
  }

  /** A queue's own gangs stand beside its children. */
  private static Branch branchOf(Queue queue, Queue rival) {
    List<Queue> apart = queue.lineageApartFrom(rival);
    return apart.isEmpty()
        ? new Branch(queue, Holding.in(queue.own().standing().total()))
        : new Branch(apart.getLast(), Holding.in(apart.getLast().total().standing().total()));
  }

  /**
   * The fraction of the cluster that its weight gives it, among the queues that ask for anything.
   */
  private static double partOf(Queue queue) {
    Queue parent = queue.parent();
    if (parent == null) {
      return 1;
    }
    int weights =
        parent.children().stream()
            .filter(child ->
                child.equals(queue) || !child.total().requested().total().snapshot().isEmpty())
            .mapToInt(Queue::weight)
            .sum();
    return partOf(parent) * queue.weight() / weights;
  }
}
