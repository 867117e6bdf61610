package io.merapi.server.metrics;

import static java.util.stream.Collectors.groupingBy;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.PodGroupCondition;
import io.merapi.controllers.base.Times;
import io.merapi.engine.protocol.QueueUsage;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.protocol.Usage;
import io.merapi.engine.spec.GroupRef;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.MeterRegistry;
import io.prometheus.metrics.model.snapshots.Labels;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * How long pods and gangs wait. A gang's wait runs from the time on its Unschedulable condition, so
 * it outlasts a restart, and begins anew for a gang that is evicted.
 */
public final class WaitMetrics {
  private static final double[] WAIT_SECONDS = {
    1, 10, 30, 60, 300, 900, 1800, 3600, 14_400, 43_200, 86_400
  };
  private static final double[] LATENCY_MILLISECONDS = {
    250, 500, 1000, 2000, 5000, 10_000, 30_000, 60_000, 120_000, 600_000, 3_600_000
  };

  private final MeterRegistry registry;
  private final InstantSource clock;
  private final DistributionSummary untilNominated;
  private final DistributionSummary untilBound;
  private final DistributionSummary binding;
  private final DistributionSummary untilPlaced;
  private final Map<String, DistributionSummary> waitsByQueue = new ConcurrentHashMap<>();
  private final Map<GroupRef, Instant> waitingSince = new ConcurrentHashMap<>();

  public WaitMetrics(MeterRegistry registry, InstantSource clock) {
    this.registry = registry;
    this.clock = clock;
    untilNominated = podLatency("Assumed");
    untilBound = podLatency("Bound");
    binding =
        DistributionSummary.builder("volcano_scheduling_stage_duration_milliseconds")
            .description("The time that the write of a pod's binding took")
            .tag("stage", "Bind")
            .serviceLevelObjectives(1, 2, 5, 10, 25, 50, 100, 250, 500, 1000, 5000)
            .register(registry);
    untilPlaced =
        DistributionSummary.builder("volcano_e2e_job_scheduling_latency_milliseconds")
            .description("The time from a PodGroup's creation to each placing of its minimum")
            .serviceLevelObjectives(LATENCY_MILLISECONDS)
            .register(registry);
  }

  /** Listens to the PodGroups. */
  public void note(@Nullable PodGroup before, @Nullable PodGroup after) {
    PodGroup group = Objects.requireNonNull(after == null ? before : after);
    GroupRef ref = new GroupRef(group.getMetadata().getNamespace(), group.getMetadata().getName());
    Optional.ofNullable(after)
        .flatMap(WaitMetrics::unschedulableSince)
        .ifPresentOrElse(since -> waitingSince.put(ref, since), () -> waitingSince.remove(ref));
  }

  public void countNominated(Pod pod) {
    recordAge(pod, untilNominated);
  }

  public void countBound(Pod pod, Duration timeTaken) {
    recordAge(pod, untilBound);
    binding.record(timeTaken.toNanos() / 1e6);
  }

  /** Takes the group as it was before its minimum was placed. */
  public void countPlaced(PodGroup group) {
    recordAge(group, untilPlaced);
    waitsOf(group.getSpec().queue())
        .record(unschedulableSince(group).map(this::secondsSince).orElse(0.0));
  }

  void show(Usage usage, Gauges gauges) {
    Map<String, List<Usage.OfGang>> byQueue =
        usage.gangs().stream().collect(groupingBy(gang -> gang.spec().queue()));
    Set<String> gone = new HashSet<>(waitsByQueue.keySet());
    for (QueueUsage queue : usage.queues()) {
      gone.remove(queue.name());
      // A series that appears only with its first wait would hide that one from rate().
      var _ = waitsOf(queue.name());
      show(
          Labels.of("queue_name", queue.name()),
          byQueue.getOrDefault(queue.name(), List.of()),
          gauges);
    }
    gone.stream().map(waitsByQueue::remove).forEach(registry::remove);
  }

  private void show(Labels queue, List<Usage.OfGang> gangs, Gauges gauges) {
    for (Reason.Cause cause : Reason.Cause.values()) {
      gauges.add(
          "merapi_queue_waiting_gangs",
          "Its own PodGroups whose minimum waits, by the kind of reason",
          queue.add("cause", cause.name().toLowerCase(Locale.ROOT)),
          (double) gangs.stream().filter(gang -> gang.cause() == cause).count());
    }
    gauges.add(
        "merapi_queue_longest_wait_seconds",
        "The longest that one of its own PodGroups has been Unschedulable, of those that still are",
        queue,
        gangs.stream()
            .map(gang -> waitingSince.get(gang.spec().ref()))
            .filter(Objects::nonNull)
            .mapToDouble(this::secondsSince)
            .max()
            .orElse(0));
    gauges.add(
        "merapi_queue_broken_gangs",
        "Its own PodGroups that hold room without their minimum",
        queue,
        (double) gangs.stream().filter(Usage.OfGang::broken).count());
  }

  private DistributionSummary waitsOf(String queue) {
    return waitsByQueue.computeIfAbsent(
        queue,
        _ ->
            DistributionSummary.builder("merapi_gang_wait_seconds")
                .description(
                    "How long a PodGroup had been Unschedulable when its minimum was placed")
                .tag("queue_name", queue)
                .serviceLevelObjectives(WAIT_SECONDS)
                .register(registry));
  }

  private DistributionSummary podLatency(String stage) {
    return DistributionSummary.builder("volcano_task_scheduling_latency_milliseconds")
        .description("The time from a pod's creation to its nomination (Assumed) or binding")
        .tag("stage", stage)
        .serviceLevelObjectives(LATENCY_MILLISECONDS)
        .register(registry);
  }

  private void recordAge(HasMetadata object, DistributionSummary milliseconds) {
    Times.parse(object.getMetadata().getCreationTimestamp())
        .ifPresent(created -> milliseconds.record(1000 * secondsSince(created)));
  }

  /** Never negative, although the time is by another machine's clock. */
  private double secondsSince(Instant time) {
    Duration passed = Duration.between(time, clock.instant());
    return Math.max(0, passed.toSeconds() + passed.toMillisPart() / 1000.0);
  }

  private static Optional<Instant> unschedulableSince(PodGroup group) {
    return group.getStatus().conditions().stream()
        .filter(condition ->
            PodGroupCondition.UNSCHEDULABLE.equals(condition.type())
                && "True".equals(condition.status()))
        .findFirst()
        .flatMap(condition -> Times.parse(condition.lastTransitionTime()));
  }
}
