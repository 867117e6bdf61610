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

  ByAmounts(Pie pie) {
    this.pie = pie;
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
    Holding standing = standingOf(holder);
    int[] wanted =
        pie.resources()
            .filter(resource ->
                held.get(resource) > 0 && demand.get(resource) > 0 && names(holder, resource))
            .toArray();
    // Having too many GPUs is no reason to lose them to a gang that wants none.
    return !isWithin(holder, standing, held)
        && (wanted.length == 0
            || Arrays.stream(wanted).anyMatch(resource -> exceeds(holder, standing, resource)));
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
    int[] counted =
        pie.contestedAmong(resource -> atStake.get(resource) > 0 && names(queue, resource))
            .toArray();
    return counted.length > 0
        && Arrays.stream(counted).noneMatch(resource -> exceeds(queue, holding, resource));
  }

  private boolean exceeds(Queue queue, Holding holding, int resource) {
    return holding.of(resource) > deserved(queue, resource) * TOLERANCE;
  }
}
