package io.merapi.server;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Gauges whose series are all replaced at each scrape, so that those of a deleted object go. */
final class Gauges {
  private final MeterRegistry registry;
  private final Map<String, MultiGauge> byName = new HashMap<>();

  Gauges(MeterRegistry registry) {
    this.registry = registry;
  }

  synchronized void show(String name, Stream<MultiGauge.Row<?>> rows) {
    byName
        .computeIfAbsent(name, _ -> MultiGauge.builder(name).register(registry))
        .register(rows.toList(), true);
  }
}
