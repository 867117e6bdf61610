package io.merapi.server.eviction;

import static java.util.stream.Collectors.groupingBy;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Decision.Ground;
import io.merapi.engine.protocol.Decision.Victim;
import io.merapi.translate.Timestamps;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.InstantSource;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** Counts evictions, under Volcano's names where it has them. */
final class EvictionMetrics {
  private final MeterRegistry registry;
  private final InstantSource clock;
  private final AtomicLong preemptionVictims = new AtomicLong();
  private final AtomicLong preemptionAttempts = new AtomicLong();
  private final Counter refusals;
  private final Counter dryRuns;

  EvictionMetrics(MeterRegistry registry, InstantSource clock) {
    this.registry = registry;
    this.clock = clock;
    registry.gauge("volcano_pod_preemption_victims", preemptionVictims);
    // As a counter it would be given the ending _total, which Volcano's dashboards do not expect.
    registry.gauge("volcano_total_preemption_attempts", preemptionAttempts);
    refusals = registry.counter("merapi_eviction_refusals");
    dryRuns = registry.counter("merapi_eviction_dry_runs");
    // A series that appears only with its first eviction would hide that one from rate().
    for (Ground ground : Ground.values()) {
      count(ground, 0, List.of());
    }
  }

  void countDryRun() {
    dryRuns.increment();
  }

  void countOrder(Decision.Evict decision) {
    long preempted =
        decision.victims().stream().filter(victim -> victim.ground() == Ground.PREEMPT).count();
    if (preempted > 0) {
      preemptionAttempts.incrementAndGet();
      preemptionVictims.set(preempted);
    }
  }

  void countOutcome(Order.Outcome outcome) {
    outcome.evicted().entrySet().stream()
        .collect(groupingBy(evicted -> evicted.getKey().ground()))
        .forEach((ground, pods) -> count(ground, 1, pods));
    if (outcome.refusal().filter(it -> it.kind() != Refusal.Kind.CALLED_OFF).isPresent()) {
      refusals.increment();
    }
  }

  private void count(Ground ground, int orders, List<Map.Entry<Victim, Pod>> pods) {
    String action = ground.name().toLowerCase(Locale.ROOT);
    registry.counter("volcano_eviction_transactions", "action", action).increment(orders);
    registry.counter("merapi_evicted_pods", "action", action).increment(pods.size());
    registry
        .counter("merapi_lost_gpu_seconds", "action", action)
        .increment(
            pods.stream()
                .mapToDouble(pod -> pod.getKey().gpus() * secondsRun(pod.getValue()))
                .sum());
  }

  /** One that is still Pending has done no work. */
  private double secondsRun(Pod pod) {
    return pod.getStatus() != null && "Running".equals(pod.getStatus().getPhase())
        ? Math.max(0, clock.millis() - Timestamps.boundAt(pod)) / 1000.0
        : 0;
  }
}
