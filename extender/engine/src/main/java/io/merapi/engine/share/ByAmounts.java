package io.merapi.engine.share;

import io.merapi.engine.queue.Queue;
import io.merapi.engine.resource.Amounts;
import java.util.Arrays;

/**
 * Shares that are amounts. Being within one and being beyond it are exact opposites, so a gang that
 * has reclaimed is never reclaimed in its turn.
 */
abstract sealed class ByAmounts implements Division permits ByWeight, ByDeserved {
  /** Shares are fractions that a search has found, and must not miss a whole number by a hair. */
  private static final double TOLERANCE = 1 + 1e-9;

  final Pie pie;
  private final Queue root;

  ByAmounts(Pie pie, Queue root) {
    this.pie = pie;
    this.root = root;
  }

  abstract double deserved(Queue queue, int resource);

  /** Whether the queue's share says anything about the resource. */
  abstract boolean names(Queue queue, int resource);

  abstract Holding standingOf(Queue queue);

  @Override
  public boolean isWithinShare(Queue queue, Amounts demand) {
    return isWithin(queue, standingOf(queue).plus(demand, 1), demand);
  }

  @Override
  public boolean mustYield(Queue holder, Amounts held, Queue claimant, Amounts demand) {
    return !isWithin(holder, standingOf(holder), held);
  }

  /** The largest fraction of its share that the queue has of any one resource. */
  double fractionOfShare(Queue queue, Holding holding) {
    return pie.resources()
        .filter(resource -> deserved(queue, resource) > 0)
        .mapToDouble(resource -> holding.of(resource) / deserved(queue, resource))
        // Queues that are level must compare as equal, whatever the last digits of their shares.
        .map(fraction -> (float) fraction)
        .max()
        .orElse(1);
  }

  /** Having too much of what nobody lacks does not count, unless nothing at stake is scarce. */
  private boolean isWithin(Queue queue, Holding holding, Amounts atStake) {
    int[] named =
        pie.resources()
            .filter(resource -> atStake.get(resource) > 0 && names(queue, resource))
            .toArray();
    int[] scarce = Arrays.stream(named).filter(this::isScarce).toArray();
    return named.length > 0
        && Arrays.stream(scarce.length > 0 ? scarce : named)
            .allMatch(resource -> holding.of(resource) <= deserved(queue, resource) * TOLERANCE);
  }

  private boolean isScarce(int resource) {
    return root.total().requested().total().get(resource) > pie.size(resource);
  }
}
