package io.merapi.engine.share;

import io.merapi.engine.queue.Queue;
import io.merapi.engine.resource.Amounts;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** One of the ways in which queues share the cluster. */
sealed interface Division permits ByAmounts, ByDominantResource {
  /** Figures to compare in order. The lower goes first. */
  double[] rank(Queue queue);

  /** The same, for what each queue has held on average. */
  double[] rankOverTime(Queue queue, Function<Queue, Holding> average);

  /** Whether the queue would be within its share with these further amounts. */
  boolean isWithinShare(Queue queue, Amounts demand);

  /**
   * Whether the holder has these amounts only on sufferance, against a claimant with this demand.
   */
  boolean mustYield(Queue holder, Amounts held, Queue claimant, Amounts demand);

  /** A figure for each level below the root, from the top down. */
  static double[] downTheTree(Queue queue, ToDoubleFunction<Queue> figure) {
    return queue.lineage().reversed().stream().skip(1).mapToDouble(figure).toArray();
  }
}
