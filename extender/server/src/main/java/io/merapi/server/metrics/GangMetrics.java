package io.merapi.server.metrics;

import io.merapi.engine.protocol.Usage;
import io.merapi.engine.spec.GroupSpec;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Volcano's series for each job. A backlog must not swamp Prometheus, so only some get them. */
final class GangMetrics {
  /** So many of the gangs that wait are shown, and so many of the others. */
  static final int SHOWN_OF_EACH_KIND = 500;

  private static final Comparator<Usage.OfGang> OLDEST_FIRST =
      Comparator.comparingLong((Usage.OfGang gang) -> gang.spec().createdAt())
          .thenComparing(gang -> gang.spec().uid());
  private static final Comparator<Usage.OfGang> LARGEST_FIRST =
      Comparator.comparingDouble(Usage.OfGang::share).reversed().thenComparing(OLDEST_FIRST);

  private GangMetrics() {}

  static void show(List<Usage.OfGang> gangs, Gauges gauges) {
    Stream<Usage.OfGang> waiting =
        gangs.stream().filter(gang -> gang.cause() != null).sorted(OLDEST_FIRST);
    Stream<Usage.OfGang> others =
        gangs.stream().filter(gang -> gang.cause() == null).sorted(LARGEST_FIRST);
    List<Usage.OfGang> shown =
        Stream.concat(waiting.limit(SHOWN_OF_EACH_KIND), others.limit(SHOWN_OF_EACH_KIND)).toList();
    for (Usage.OfGang gang : shown) {
      showHoldings(gang, gauges);
      showTimes(gang, gauges);
    }
    gauges.add(
        "merapi_gangs_not_shown",
        "Unfinished PodGroups that have no series of their own",
        Labels.EMPTY,
        gangs.size() - shown.size());
  }

  /** Volcano's count of tasks has no namespace, so that namesakes overwrite each other. */
  private static void showHoldings(Usage.OfGang gang, Gauges gauges) {
    GroupSpec group = gang.spec();
    Labels labels = Labels.of("job_ns", group.ref().namespace(), "job_id", group.ref().name());
    gauges.add(
        "volcano_job_share",
        "The largest fraction of the cluster that it holds",
        labels,
        gang.share());
    gauges.add(
        "volcano_unschedule_task_count",
        "The members of its minimum that have no place",
        labels,
        gang.lacking());
  }

  private static void showTimes(Usage.OfGang gang, Gauges gauges) {
    GroupSpec group = gang.spec();
    Labels labels =
        Labels.of(
            "job_namespace",
            group.ref().namespace(),
            "job_name",
            group.ref().name(),
            "queue",
            group.queue());
    gauges.add(
        "volcano_e2e_job_scheduling_start_time",
        "Its creation, in Unix seconds",
        labels,
        secondsOf(group.createdAt()));
    Long startedAt = gang.lastStartedAt();
    if (startedAt != null) {
      gauges.add(
          "volcano_e2e_job_scheduling_last_time",
          "The start of its latest pod, in Unix seconds",
          labels,
          secondsOf(startedAt));
      // The start is by the clock of the node, which may be behind.
      gauges.add(
          "volcano_e2e_job_scheduling_duration",
          "Milliseconds from its creation to the start of its latest pod",
          labels,
          (double) Math.max(0, startedAt - group.createdAt()));
    }
  }

  private static double secondsOf(long milliseconds) {
    return (double) TimeUnit.MILLISECONDS.toSeconds(milliseconds);
  }
}
