package io.merapi.bench.cluster;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;

/** One run of one scenario. Times are in milliseconds, and costs are for each pod. */
record Sample(
    double podsPerSecond,
    double medianLatency,
    double slowLatency,
    double writes,
    double cpu,
    double serverCpu,
    double peakMebibytes) {
  static final String HEADING =
      "Pods a second | p50, ms | p99, ms | Writes a pod | CPU a pod, ms | API server's, ms | Peak, MiB";

  /** The span and the latencies are in nanoseconds. */
  static Sample of(double span, long[] latencies, Meter.Costs costs) {
    int pods = latencies.length;
    double[] sorted = Arrays.stream(latencies).sorted().mapToDouble(each -> each / 1e6).toArray();
    return new Sample(
        pods * 1e9 / span,
        percentile(sorted, 50),
        percentile(sorted, 99),
        costs.writes() / (double) pods,
        millisecondsOf(costs.cpu()) / pods,
        millisecondsOf(costs.serverCpu()) / pods,
        costs.peakMebibytes());
  }

  /** Each figure's median, so no one run need have had them all. */
  static Sample medianOf(List<Sample> runs) {
    return new Sample(
        median(runs, Sample::podsPerSecond),
        median(runs, Sample::medianLatency),
        median(runs, Sample::slowLatency),
        median(runs, Sample::writes),
        median(runs, Sample::cpu),
        median(runs, Sample::serverCpu),
        median(runs, Sample::peakMebibytes));
  }

  @Override
  public String toString() {
    return "%s | %,.1f | %,.1f | %.2f | %.2f | %.2f | %,.0f"
        .formatted(
            Double.isNaN(podsPerSecond) ? "" : "%,.0f".formatted(podsPerSecond),
            medianLatency,
            slowLatency,
            writes,
            cpu,
            serverCpu,
            peakMebibytes);
  }

  private static double median(List<Sample> runs, ToDoubleFunction<Sample> figure) {
    double[] sorted = runs.stream().mapToDouble(figure).sorted().toArray();
    return DoubleStream.of(sorted[(sorted.length - 1) / 2], sorted[sorted.length / 2]).sum() / 2;
  }

  /** By the nearest rank. */
  private static double percentile(double[] sorted, int percent) {
    return sorted[Math.ceilDiv(sorted.length * percent, 100) - 1];
  }

  private static double millisecondsOf(Duration duration) {
    return duration.toNanos() / 1e6;
  }
}
