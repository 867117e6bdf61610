package io.merapi.server.metrics;

import io.merapi.engine.protocol.QueueUsage;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.Resources;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What each queue holds, is due and may have, in Volcano's units. */
final class QueueMetrics {
  private static final String MEMORY = "memory";
  private static final Resources ALWAYS_SHOWN =
      new Resources(Map.of(Resources.CPU, 0L, MEMORY, 0L));

  private final Gauges gauges;
  private final Labels labels;

  private QueueMetrics(Gauges gauges, Labels labels) {
    this.gauges = gauges;
    this.labels = labels;
  }

  static void show(List<QueueUsage> queues, Gauges gauges) {
    gauges.add(
        "volcano_unschedule_job_count",
        "PodGroups in existing queues whose minimum waits for a stated reason",
        Labels.EMPTY,
        queues.stream().mapToInt(QueueUsage::unschedulableGroups).sum());
    for (QueueUsage queue : queues) {
      QueueMetrics metrics = new QueueMetrics(gauges, Labels.of("queue_name", queue.name()));
      metrics.showShare(queue);
      metrics.showAmounts(queue);
      metrics.showPhases(queue);
    }
  }

  private void showShare(QueueUsage queue) {
    gauges.add("volcano_queue_weight", "Its weight", labels, queue.weight());
    gauges.add("volcano_queue_share", "How much of its share it holds", labels, queue.share());
    gauges.add(
        "merapi_queue_weighted_share",
        "The largest fraction of the cluster that it holds, over its weight",
        labels,
        queue.weightedShare());
    // Without deserved amounts the share only orders the queues, and 1 is no boundary.
    if (!queue.deserved().amounts().isEmpty()) {
      gauges.add(
          "volcano_queue_overused",
          "1 if it holds more than it deserves",
          labels,
          queue.share() > 1 ? 1 : 0);
    }
  }

  private void showAmounts(QueueUsage queue) {
    showTotal("allocated", "What its bound and planned pods ask for", queue.allocated());
    showTotal("request", "What its pods hold or wait for", queue.requested());
    showTotal("deserved", "Its share as an amount", queue.deserved());
    showTotal(
        "inqueue", "The minResources that its Inqueue groups have yet to get", queue.admitted());
    showTotal("real_capacity", "The most that it could hold", queue.ceiling());
    // What is not listed has no limit, which 0 would misstate.
    showListed("capacity", "Its capability", queue.capability());
  }

  private void showPhases(QueueUsage queue) {
    for (GroupPhase phase : GroupPhase.values()) {
      gauges.add(
          "volcano_queue_pod_group_" + phase.name().toLowerCase(Locale.ROOT) + "_count",
          "Its own PodGroups in this phase",
          labels,
          queue.groups().getOrDefault(phase, 0));
    }
  }

  private void showTotal(String kind, String help, Resources resources) {
    showListed(kind, help, ALWAYS_SHOWN.plus(resources));
  }

  /**
   * Volcano gives scalar resources in thousandths, but for pods, and its dashboards expect that.
   */
  private void showListed(String kind, String help, Resources resources) {
    String prefix = "volcano_queue_" + kind;
    resources
        .amounts()
        .forEach((resource, amount) -> {
          switch (resource) {
            case Resources.CPU ->
                gauges.add(prefix + "_milli_cpu", help, labels, amount.doubleValue());
            case MEMORY -> gauges.add(prefix + "_memory_bytes", help, labels, amount.doubleValue());
            default ->
                gauges.add(
                    prefix + "_scalar_resources",
                    help,
                    labels.add("resource", resource),
                    amount * (resource.equals(Resources.PODS) ? 1.0 : 1000.0));
          }
        });
  }
}
