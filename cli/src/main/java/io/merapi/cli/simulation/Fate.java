package io.merapi.cli.simulation;

import java.util.OptionalDouble;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What became of one job. Times are in milliseconds from the start of the run.
 *
 * @param startedAt of the run that was not evicted, or null if there was none
 * @param endedAt null if it has not ended
 * @param wasRunning whether it ran before the simulation began, so that it has no wait
 * @param reason why it never started, or empty
 */
public record Fate(
    String name,
    String queue,
    int pods,
    double gpus,
    long submittedAt,
    @Nullable Long startedAt,
    @Nullable Long endedAt,
    boolean wasRunning,
    String reason) {
  private static final double SHORTEST_RUN = 10_000;

  /** Runs that were cut short by an eviction count as waiting. */
  public OptionalLong waited() {
    return startedAt == null || wasRunning
        ? OptionalLong.empty()
        : OptionalLong.of(startedAt - submittedAt);
  }

  public OptionalDouble boundedSlowdown() {
    return startedAt == null || endedAt == null || wasRunning
        ? OptionalDouble.empty()
        : OptionalDouble.of(
            Math.max(
                1,
                (endedAt - submittedAt) / Math.max((double) (endedAt - startedAt), SHORTEST_RUN)));
  }
}
