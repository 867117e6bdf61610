package io.merapi.engine.spec;

import org.jspecify.annotations.Nullable;

/**
 * What is made of the nodes' measured load. Loads are fractions of a node.
 *
 * @param window the time over which a measurement averages, in milliseconds
 * @param cpuLimit and {@code memoryLimit} above which a node takes no new pod
 * @param rescheduling null if no pod is moved for load
 */
public record LoadPolicy(
    long window,
    Weights weights,
    double cpuLimit,
    double memoryLimit,
    Estimator estimator,
    @Nullable Rescheduling rescheduling) {
  public static final double NO_LIMIT = Double.POSITIVE_INFINITY;
  public static final LoadPolicy OFF =
      new LoadPolicy(
          10 * 60_000, new Weights(0, 1, 1), NO_LIMIT, NO_LIMIT, Estimator.DEFAULT, null);

  /** The weight of the score, and of the two resources within it. */
  public record Weights(int score, int cpu, int memory) {
    public double meanOf(double cpuLoad, double memoryLoad) {
      return cpu + memory == 0 ? 0 : (cpu * cpuLoad + memory * memoryLoad) / (cpu + memory);
    }
  }

  /**
   * What a pod is taken to use until measurements show it.
   *
   * @param riskFactor multiplies the estimates on a node whose load has reached the threshold
   * @param nominalCpu and {@code nominalMemory} for a pod that requests neither
   */
  public record Estimator(
      double requestRatio,
      double burstRatio,
      double riskThreshold,
      double riskFactor,
      long nominalCpu,
      long nominalMemory) {
    public static final Estimator DEFAULT = new Estimator(0.7, 0, 0.6, 1.2, 250, 200L << 20);
  }

  /** How much of a change at some moment a measurement does not show yet, from 0 to 1. */
  public double unseenPart(long changedAt, MeasuredLoad load) {
    return Math.clamp(1 - (double) (load.at() - changedAt) / window, 0, 1);
  }
}
