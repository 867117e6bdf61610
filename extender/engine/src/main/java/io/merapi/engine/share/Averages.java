package io.merapi.engine.share;

import io.merapi.engine.protocol.UsageHistory;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.ResourceIndex;
import io.merapi.engine.resource.Tally;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * What each of one kind of tenant has held, averaged with weights that halve with each half-life.
 */
final class Averages {
  /** Less than this of anything is as good as forgotten. */
  private static final double NEGLIGIBLE = 1e-3;

  private static final class Average {
    double[] values = new double[0];
    Amounts held = Amounts.NONE;

    double of(int resource) {
      return resource < values.length ? values[resource] : 0;
    }
  }

  private final ResourceIndex resources;
  private final Map<String, Average> byName = new HashMap<>();

  Averages(ResourceIndex resources) {
    this.resources = resources;
  }

  Holding of(String name) {
    Average average = byName.get(name);
    return average == null ? _ -> 0 : average::of;
  }

  /** Lets time pass, in which the past keeps this fraction of its weight. */
  void decay(double kept) {
    for (Average average : byName.values()) {
      double[] next = new double[resources.size()];
      Arrays.setAll(
          next, resource -> kept * average.of(resource) + (1 - kept) * average.held.get(resource));
      average.values = next;
    }
    byName
        .values()
        .removeIf(average ->
            average.held.isEmpty()
                && Arrays.stream(average.values).allMatch(value -> value < NEGLIGIBLE));
  }

  /** Notes what each holds from now on. Returns whether that has changed. */
  boolean hold(Map<String, Tally> holdings) {
    holdings.forEach((name, held) -> {
      if (!held.snapshot().isEmpty()) {
        byName.computeIfAbsent(name, _ -> new Average());
      }
    });
    boolean changed = false;
    for (Map.Entry<String, Average> entry : byName.entrySet()) {
      Tally tally = holdings.get(entry.getKey());
      Amounts held = tally == null ? Amounts.NONE : tally.snapshot();
      changed |= !held.equals(entry.getValue().held);
      entry.getValue().held = held;
    }
    return changed;
  }

  Map<String, UsageHistory.Entry> export() {
    Map<String, UsageHistory.Entry> entries = new TreeMap<>();
    byName.forEach((name, average) -> {
      Map<String, Double> values = new TreeMap<>();
      IntStream.range(0, average.values.length)
          .filter(resource -> average.of(resource) > 0)
          .forEach(resource -> values.put(resources.nameOf(resource), average.of(resource)));
      Tally held = new Tally();
      held.add(average.held, 1);
      entries.put(name, new UsageHistory.Entry(values, resources.resourcesOf(held)));
    });
    return entries;
  }

  void restore(Map<String, UsageHistory.Entry> entries) {
    byName.clear();
    entries.forEach((name, entry) -> {
      Average average = new Average();
      entry.average().keySet().forEach(resources::positionOf);
      average.held = resources.totalOf(entry.held());
      average.values = new double[resources.size()];
      entry
          .average()
          .forEach((resource, value) -> average.values[resources.positionOf(resource)] = value);
      byName.put(name, average);
    });
  }
}
