package io.merapi.server.metrics;

import io.merapi.engine.protocol.Usage;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.function.Supplier;

/**
 * Serves the engine's books as gauges. A scrape sees all of one reading, and nothing of another.
 */
public final class ClusterMetrics {
  private final WaitMetrics waits;
  private volatile MetricSnapshots latest = MetricSnapshots.of();

  public ClusterMetrics(PrometheusMeterRegistry registry, WaitMetrics waits) {
    this.waits = waits;
    MultiCollector collector = () -> latest;
    registry.getPrometheusRegistry().register(collector);
  }

  /** Callers take turns, so that a flood of scrapes puts one question at a time to the engine. */
  public synchronized void refresh(Supplier<Usage> engine) {
    Usage usage = engine.get();
    Gauges gauges = new Gauges();
    QueueMetrics.show(usage.queues(), gauges);
    GangMetrics.show(usage.gangs(), gauges);
    waits.show(usage, gauges);
    usage.namespaces().forEach(namespace -> show(namespace, gauges));
    usage.room().forEach(room -> show(room, gauges));
    usage.sharedNodes().forEach(node -> CardMetrics.show(node, gauges));
    latest = gauges.snapshots();
  }

  private static void show(Usage.OfNamespace namespace, Gauges gauges) {
    Labels labels = Labels.of("namespace_name", namespace.name());
    gauges.add("volcano_namespace_weight", "Its weight", labels, namespace.weight());
    gauges.add(
        "volcano_namespace_share",
        "The largest fraction of the cluster that it holds",
        labels,
        namespace.share());
    gauges.add(
        "volcano_namespace_weighted_share",
        "Its share over its weight",
        labels,
        namespace.share() / namespace.weight());
  }

  private static void show(Usage.Room room, Gauges gauges) {
    Labels labels = Labels.of("resource", room.resource());
    gauges.add(
        "merapi_resource_allocatable",
        "What the nodes in service have",
        labels,
        (double) room.allocatable());
    gauges.add(
        "merapi_resource_free", "What no bound or planned pod holds", labels, (double) room.free());
    gauges.add(
        "merapi_resource_fragmented",
        "What is free on nodes that are not wholly free",
        labels,
        (double) room.fragmented());
    showLargest(labels.add("tier", "node"), room.largestOnANode(), gauges);
    room.largestByTier()
        .forEach((tier, free) -> showLargest(labels.add("tier", tier.toString()), free, gauges));
  }

  private static void showLargest(Labels labels, long free, Gauges gauges) {
    gauges.add(
        "merapi_resource_largest_free",
        "The most that is free on one node, or in one HyperNode of a tier",
        labels,
        (double) free);
  }
}
