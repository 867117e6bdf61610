package io.merapi.cli.simulation;

import java.util.List;

/** What one scheduler made of a scenario. */
public sealed interface Outcome {
  /** How much was allocated, from 0 to 100, from this point to the next. */
  record Level(double at, double gpuPercent, double cpuPercent) {}

  /**
   * Pods of one job that were evicted together.
   *
   * @param lostGpuHours the work that must be done again
   */
  record Eviction(long at, String job, int pods, String why, double lostGpuHours) {}

  List<Level> levels();

  /** Jobs came and went. Levels are at milliseconds from the start. */
  record Replayed(List<Fate> fates, List<Eviction> evictions, List<Level> levels)
      implements Outcome {}

  /**
   * Jobs were offered once each, and none ended. Levels are at the percentage of GPUs asked for.
   */
  record Filled(int offered, int placed, List<Level> levels) implements Outcome {}
}
