package io.merapi.controllers.flow;

import io.merapi.api.batch.JobPhase;
import io.merapi.api.flow.JobFlowStatus;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a job ended. */
record Outcome(JobPhase phase, long failedPods, long pods) {
  static final List<JobPhase> PHASES =
      Stream.of(JobPhase.values()).filter(JobPhase::finished).toList();

  /** Empty while the job has not finished. */
  static Optional<Outcome> of(JobFlowStatus.Condition job) {
    return phaseNamed(job.phase())
        .map(phase -> {
          long failed = count(job, "Failed"::equals);
          // A job that was deleted or cut short must not pass for one whose pods all did well.
          return failed == 0 && phase != JobPhase.COMPLETED
              ? new Outcome(phase, 1, 1)
              : new Outcome(phase, failed, count(job, _ -> true));
        });
  }

  static Optional<JobPhase> phaseNamed(@Nullable String name) {
    return PHASES.stream().filter(phase -> phase.toString().equals(name)).findFirst();
  }

  boolean completed() {
    return phase == JobPhase.COMPLETED;
  }

  /** Without division, so that 3 pods of 10 are exactly 30%. A job with no pods has none failed. */
  boolean failedAbove(BigDecimal percent) {
    return BigDecimal.valueOf(100 * failedPods)
            .compareTo(percent.multiply(BigDecimal.valueOf(pods)))
        > 0;
  }

  private static long count(JobFlowStatus.Condition job, Predicate<String> phases) {
    return job.taskStatusCount().values().stream()
        .flatMap(task -> task.phase().entrySet().stream())
        .filter(count -> phases.test(count.getKey()))
        .mapToLong(Map.Entry::getValue)
        .sum();
  }
}
