package io.merapi.cli.simulation;

import io.merapi.cli.scenario.Capacity;
import io.merapi.cli.scenario.Scenario;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.PodSpec;
import java.util.ArrayList;
import java.util.List;

/** Follows how much of the cluster is allocated. */
final class Allocation {
  private final Capacity capacity;
  private final double allGpus;
  private final double allCores;
  private final List<Outcome.Level> levels = new ArrayList<>();
  private double gpus;
  private double cores;

  Allocation(Scenario scenario) {
    capacity = new Capacity(scenario.nodes());
    allGpus = capacity.gpus();
    allCores = capacity.cores();
    for (Event event : scenario.setting()) {
      if (event instanceof Event.PutPod(PodSpec pod) && pod.holdsRoom()) {
        count(pod, 1);
      }
    }
  }

  double gpusOf(PodSpec pod) {
    return capacity.gpusOf(pod);
  }

  double percentOfGpus(double count) {
    return allGpus == 0 ? 0 : 100 * count / allGpus;
  }

  /** Adds so many pods like this one, or takes them away. */
  void count(PodSpec pod, int copies) {
    gpus += copies * capacity.gpusOf(pod);
    cores += copies * Capacity.coresOf(pod);
  }

  void note(double at) {
    levels.add(
        new Outcome.Level(at, percentOfGpus(gpus), allCores == 0 ? 0 : 100 * cores / allCores));
  }

  List<Outcome.Level> levels() {
    return levels;
  }
}
