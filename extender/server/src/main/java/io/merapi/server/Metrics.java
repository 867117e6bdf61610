package io.merapi.server;

import io.merapi.engine.Engine;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.QueueUsage;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.Resources;
import io.merapi.kube.http.Monitoring;
import io.merapi.kube.http.Routes;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;

/** The extender's metrics, under Volcano's names where it has them. */
final class Metrics {
  private final EngineLoop loop;
  private final PrometheusMeterRegistry registry = Monitoring.newRegistry();
  private final Counter scheduled = attempts("scheduled");
  private final Counter unschedulable = attempts("unschedulable");
  private final Counter failed = attempts("error");
  private final Counter withdrawn =
      Counter.builder("merapi_nominations_withdrawn")
          .description("Pods whose plan was dropped after they were nominated")
          .register(registry);
  private final DistributionSummary rounds =
      DistributionSummary.builder("volcano_e2e_scheduling_latency_milliseconds")
          .description("The time that a round of the engine took, where it decided something")
          .serviceLevelObjectives(1, 5, 10, 20, 40, 80, 160, 320, 640, 1280, 2560)
          .register(registry);
  private final AtomicInteger configurationValid = gauge("merapi_configuration_valid", 1);
  private final AtomicInteger configurationWarnings = gauge("merapi_configuration_warnings", 0);
  private final AtomicInteger unschedulableGroups = gauge("volcano_unschedule_job_count", 0);
  private final Gauges gauges = new Gauges(registry);
  private final CardMetrics cards = new CardMetrics(gauges);

  Metrics(EngineLoop loop) {
    this.loop = loop;
  }

  MeterRegistry registry() {
    return registry;
  }

  Routes routes() {
    return Monitoring.metrics(
        registry,
        () -> {
          showQueues(loop.ask(Engine::queueUsage));
          cards.show(loop.ask(Engine::cardUsage));
        });
  }

  void countBinding(boolean succeeded) {
    (succeeded ? scheduled : failed).increment();
  }

  void recordRound(List<Decision> decisions, Duration timeTaken) {
    if (!decisions.isEmpty()) {
      rounds.record(timeTaken.toNanos() / 1e6);
      unschedulable.increment(
          (double) decisions.stream().filter(Decision.PodWaits.class::isInstance).count());
      withdrawn.increment(
          (double) decisions.stream().filter(Decision.Withdraw.class::isInstance).count());
    }
  }

  void showConfiguration(boolean valid, int warnings) {
    configurationValid.set(valid ? 1 : 0);
    configurationWarnings.set(warnings);
  }

  private void showQueues(List<QueueUsage> queues) {
    unschedulableGroups.set(queues.stream().mapToInt(QueueUsage::unschedulableGroups).sum());
    showEach("volcano_queue_weight", queues, QueueUsage::weight);
    showEach("merapi_queue_weighted_share", queues, QueueUsage::weightedShare);
    showEach("volcano_queue_share", queues, QueueUsage::share);
    showAmounts("volcano_queue_allocated", queues, QueueUsage::allocated);
    showAmounts("volcano_queue_request", queues, QueueUsage::requested);
    showAmounts("volcano_queue_deserved", queues, QueueUsage::deserved);
    for (GroupPhase phase : GroupPhase.values()) {
      showEach(
          "volcano_queue_pod_group_%s_count".formatted(phase.name().toLowerCase(Locale.ROOT)),
          queues,
          queue -> queue.groups().getOrDefault(phase, 0));
    }
  }

  private void showAmounts(
      String prefix, List<QueueUsage> queues, Function<QueueUsage, Resources> resources) {
    showEach(
        prefix + "_milli_cpu",
        queues,
        queue -> resources.apply(queue).amounts().getOrDefault(Resources.CPU, 0L));
    showEach(
        prefix + "_memory_bytes",
        queues,
        queue -> resources.apply(queue).amounts().getOrDefault("memory", 0L));
    gauges.show(
        prefix + "_scalar_resources",
        queues.stream().flatMap(queue -> scalarRows(queue, resources.apply(queue))));
  }

  /** Volcano gives these in thousandths, except for pods, and its dashboards expect that. */
  private static Stream<MultiGauge.Row<?>> scalarRows(QueueUsage queue, Resources resources) {
    return resources.amounts().entrySet().stream()
        .filter(amount -> !Set.of(Resources.CPU, "memory").contains(amount.getKey()))
        .map(amount ->
            MultiGauge.Row.of(
                Tags.of("queue_name", queue.name(), "resource", amount.getKey()),
                amount.getValue() * (amount.getKey().equals(Resources.PODS) ? 1.0 : 1000.0)));
  }

  private void showEach(String name, List<QueueUsage> queues, Function<QueueUsage, Number> value) {
    gauges.show(
        name,
        queues.stream()
            .map(queue ->
                MultiGauge.Row.of(Tags.of("queue_name", queue.name()), value.apply(queue))));
  }

  private Counter attempts(String result) {
    return Counter.builder("volcano_schedule_attempts")
        .description("Pods bound, told a new reason to wait, or refused by the API server")
        .tag("result", result)
        .register(registry);
  }

  private AtomicInteger gauge(String name, int initial) {
    return Objects.requireNonNull(registry.gauge(name, new AtomicInteger(initial)));
  }
}
