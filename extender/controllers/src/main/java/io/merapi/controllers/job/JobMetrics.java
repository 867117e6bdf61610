package io.merapi.controllers.job;

import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobPhase;
import io.merapi.controllers.base.Times;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Optional;
import java.util.SequencedMap;

/** Volcano's metrics of jobs. */
final class JobMetrics {
  /** Finished jobs are kept for ever by default, and their series must not swamp Prometheus. */
  static final int OUTCOMES_SHOWN = 5_000;

  private final MeterRegistry registry;
  private final DistributionSummary podCreation;
  private final SequencedMap<JobKey, Meter> outcomes = new LinkedHashMap<>();

  JobMetrics(MeterRegistry registry) {
    this.registry = registry;
    podCreation =
        DistributionSummary.builder("volcano_controller_job_to_pod_creation_latency_milliseconds")
            .description("The time from a job's creation to that of each pod of its first attempt")
            .serviceLevelObjectives(50, 100, 250, 500, 1000, 2500, 5000, 10_000, 30_000, 60_000)
            .register(registry);
  }

  void countPod(Job job, Instant now) {
    if (job.getStatus().retryCount() == 0 && job.getStatus().version() == 0) {
      Times.parse(job.getMetadata().getCreationTimestamp())
          .ifPresent(
              created -> podCreation.record((double) Duration.between(created, now).toMillis()));
    }
  }

  /** A series lasts no longer than its job. As a counter it would be given the ending _total. */
  synchronized void show(Job job) {
    JobPhase phase = job.getStatus().phase();
    if (phase == JobPhase.COMPLETED || phase == JobPhase.FAILED) {
      outcomes.computeIfAbsent(
          JobKey.of(job),
          key ->
              Gauge.builder(
                      "volcano_job_%s_phase_count".formatted(phase.name().toLowerCase(Locale.ROOT)),
                      () -> 1)
                  .tag("job_name", key.toString())
                  .tag("queue_name", job.getSpec().queue())
                  .register(registry));
      if (outcomes.size() > OUTCOMES_SHOWN) {
        registry.remove(outcomes.pollFirstEntry().getValue());
      }
    }
  }

  synchronized void forget(Job job) {
    Optional.ofNullable(outcomes.remove(JobKey.of(job))).ifPresent(registry::remove);
  }
}
