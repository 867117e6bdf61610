package io.merapi.engine.placement;

import io.merapi.engine.cluster.Pod;
import io.merapi.engine.queue.Overrun;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a search ended. */
public sealed interface Outcome {
  /** The pods hold their nodes in the trial, and are listed in the order of placing. */
  record Placed(List<Pod> pods) implements Outcome {}

  /**
   * Nothing was placed.
   *
   * @param overruns the queue limits that barred some choices of members
   * @param homeless a choice within the limits that found no room, or null if there is no such
   *     choice
   */
  record Missed(List<Overrun> overruns, @Nullable List<Batch> homeless) implements Outcome {}
}
