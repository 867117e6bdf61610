package io.merapi.server;

import io.merapi.engine.Engine;
import io.merapi.engine.protocol.Decision;
import io.merapi.kube.http.Monitoring;
import io.merapi.kube.http.Routes;
import io.merapi.server.metrics.ClusterMetrics;
import io.merapi.server.metrics.WaitMetrics;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;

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
  private final WaitMetrics waits = new WaitMetrics(registry, InstantSource.system());
  private final ClusterMetrics cluster = new ClusterMetrics(registry, waits);

  Metrics(EngineLoop loop) {
    this.loop = loop;
  }

  MeterRegistry registry() {
    return registry;
  }

  WaitMetrics waits() {
    return waits;
  }

  Routes routes() {
    return Monitoring.metrics(registry, () -> cluster.refresh(() -> loop.ask(Engine::usage)));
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
