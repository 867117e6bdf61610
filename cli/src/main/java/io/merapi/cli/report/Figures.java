package io.merapi.cli.report;

import io.merapi.cli.simulation.Fate;
import io.merapi.cli.simulation.Outcome;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;

/** The figures of one outcome. */
final class Figures {
  private static final double SECOND = 1_000;

  /** The key is that in the JSON. */
  record Figure(String key, String title, double value, int decimals) {
    BigDecimal rounded() {
      return BigDecimal.valueOf(value).setScale(decimals, RoundingMode.HALF_UP);
    }

    String text() {
      return String.format(Locale.ROOT, "%,." + decimals + "f", rounded());
    }
  }

  private Figures() {}

  static List<Figure> of(Outcome outcome) {
    return switch (outcome) {
      case Outcome.Filled filled -> of(filled);
      case Outcome.Replayed replayed -> of(replayed);
    };
  }

  static LongSummaryStatistics waitsOf(List<Fate> fates) {
    return fates.stream().flatMapToLong(fate -> fate.waited().stream()).summaryStatistics();
  }

  private static List<Figure> of(Outcome.Filled filled) {
    List<Outcome.Level> levels = filled.levels();
    long last = levels.isEmpty() ? 0 : Math.round(levels.getLast().at());
    List<Outcome.Level> atTheEnd =
        levels.stream().filter(level -> Math.round(level.at()) == last).toList();
    return List.of(
        new Figure("jobs", "Jobs offered", filled.offered(), 0),
        new Figure("jobsStarted", "Jobs placed", filled.placed(), 0),
        new Figure("gpuDemandPercent", "GPUs asked for, %", last, 0),
        new Figure(
            "gpuAllocationPercent",
            "GPUs allocated, %",
            atTheEnd.stream().mapToDouble(Outcome.Level::gpuPercent).average().orElse(0),
            2),
        new Figure(
            "cpuAllocationPercent",
            "CPU allocated, %",
            atTheEnd.stream().mapToDouble(Outcome.Level::cpuPercent).average().orElse(0),
            2));
  }

  private static List<Figure> of(Outcome.Replayed replayed) {
    List<Fate> fates = replayed.fates();
    List<Outcome.Level> levels = replayed.levels();
    LongSummaryStatistics waits = waitsOf(fates);
    long started = fates.stream().filter(fate -> fate.startedAt() != null).count();
    return List.of(
        new Figure("jobs", "Jobs", fates.size(), 0),
        new Figure("jobsStarted", "Started", (double) started, 0),
        new Figure("jobsNeverStarted", "Never started", (double) (fates.size() - started), 0),
        new Figure("meanWaitSeconds", "Mean wait, s", waits.getAverage() / SECOND, 1),
        new Figure("maxWaitSeconds", "Longest wait, s", Math.max(0, waits.getMax()) / SECOND, 1),
        new Figure(
            "meanBoundedSlowdown",
            "Mean bounded slowdown",
            fates.stream()
                .flatMapToDouble(fate -> fate.boundedSlowdown().stream())
                .average()
                .orElse(1),
            2),
        new Figure(
            "makespanSeconds",
            "Length of the run, s",
            levels.isEmpty() ? 0 : levels.getLast().at() / SECOND,
            0),
        new Figure(
            "gpuAllocationPercent",
            "GPUs allocated, %",
            Curve.meanOf(levels, Outcome.Level::gpuPercent),
            2),
        new Figure(
            "cpuAllocationPercent",
            "CPU allocated, %",
            Curve.meanOf(levels, Outcome.Level::cpuPercent),
            2),
        new Figure("evictions", "Evictions", replayed.evictions().size(), 0),
        new Figure(
            "lostGpuHours",
            "GPU-hours lost to them",
            replayed.evictions().stream().mapToDouble(Outcome.Eviction::lostGpuHours).sum(),
            1));
  }
}
