package io.merapi.cli.trace;

import org.jspecify.annotations.Nullable;

/**
 * A gang of like pods. Times are in milliseconds.
 *
 * @param queue empty for the default one
 * @param estimate what its owner said that it would take, or null
 */
public record TraceJob(
    String name,
    String queue,
    int priority,
    int pods,
    Need need,
    long submittedAt,
    long runTime,
    @Nullable Long estimate) {
  TraceJob untimed() {
    return new TraceJob(name, queue, priority, pods, need, 0, 0, null);
  }

  TraceJob estimatedAt(@Nullable Long newEstimate) {
    return new TraceJob(name, queue, priority, pods, need, submittedAt, runTime, newEstimate);
  }
}
