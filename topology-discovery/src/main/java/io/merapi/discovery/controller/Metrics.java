package io.merapi.discovery.controller;

import io.merapi.discovery.configuration.Configuration;
import io.merapi.discovery.graph.Source;
import io.merapi.discovery.tree.Discovery;
import io.merapi.kube.http.Routes;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongBiFunction;

/** What the controller shows at {@code /metrics}. */
final class Metrics {
  private static final String PREFIX = "merapi.discovery.";

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Map<String, MultiGauge> gauges = new HashMap<>();

  Routes.Reply scrape() {
    return new Routes.Reply(200, "text/plain; version=0.0.4; charset=utf-8", registry.scrape());
  }

  void show(Configuration configuration, Map<Source, Reading> readings, Plan plan) {
    set("configuration.errors", configuration.errors().size());
    set(
        "source.healthy",
        readings,
        (source, reading) ->
            reading.fabric() != null
                    && reading.failure().isEmpty()
                    && !plan.refusals().containsKey(source)
                ? 1
                : 0);
    set(
        "source.last.reading.timestamp.seconds",
        readings,
        (_, reading) -> reading.takenAt().getEpochSecond());
    Discovery.Counts counts = plan.counts();
    if (counts != null) {
      set("nodes", counts.hosts());
      set("leaf.groups", counts.leafGroups());
      set("dead.rail.nodes", counts.deadRailHosts());
      set("unmatched.hosts", counts.unmatchedHosts());
      set("unnamed.adapters", counts.unnamedAdapters());
    }
  }

  void count(Write write, boolean succeeded) {
    registry
        .counter(PREFIX + "writes", "verb", write.verb(), "result", succeeded ? "done" : "failed")
        .increment();
  }

  private void set(String name, long value) {
    gauge(name).register(List.of(MultiGauge.Row.of(Tags.empty(), value)), true);
  }

  private void set(
      String name, Map<Source, Reading> readings, ToLongBiFunction<Source, Reading> value) {
    List<MultiGauge.Row<?>> rows = new ArrayList<>();
    readings.forEach((source, reading) ->
        rows.add(
            MultiGauge.Row.of(Tags.of("source", source.id()), value.applyAsLong(source, reading))));
    gauge(name).register(rows, true);
  }

  private MultiGauge gauge(String name) {
    return gauges.computeIfAbsent(name, _ -> MultiGauge.builder(PREFIX + name).register(registry));
  }
}
