package io.merapi.kube.http;

import io.merapi.kube.http.Routes.Reply;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.function.BooleanSupplier;

/** The health and metrics endpoints. */
public final class Monitoring {
  private Monitoring() {}

  /** {@code /healthz} and {@code /readyz}: 200 or 503. */
  public static Routes health(BooleanSupplier alive, BooleanSupplier ready) {
    return new Routes()
        .get("/healthz", () -> probe(alive, "not healthy"))
        .get("/readyz", () -> probe(ready, "not ready"));
  }

  /** {@code /metrics} in Prometheus's text format, after a chance to bring gauges up to date. */
  public static Routes metrics(PrometheusMeterRegistry registry, Runnable beforeScrape) {
    return new Routes()
        .get(
            "/metrics",
            () -> {
              beforeScrape.run();
              return new Reply(200, "text/plain; version=0.0.4; charset=utf-8", registry.scrape());
            });
  }

  /** A registry that already reports the process's memory, CPU time and uptime. */
  public static PrometheusMeterRegistry newRegistry() {
    PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    new JvmMemoryMetrics().bindTo(registry);
    new ProcessorMetrics().bindTo(registry);
    new UptimeMetrics().bindTo(registry);
    return registry;
  }

  public static Reply probe(BooleanSupplier passes, String failure) {
    return passes.getAsBoolean() ? Reply.text(200, "ok") : Reply.text(503, failure);
  }
}
