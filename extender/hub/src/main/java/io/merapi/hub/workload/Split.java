package io.merapi.hub.workload;

import io.merapi.api.batch.TaskSpec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/**
 * A template's pods as units that may be dealt out to parts.
 *
 * @param task the one that is dealt out
 * @param podsInAUnit one, or a partition
 * @param head the replicas of all other tasks, which go with the first part
 * @param headWeight and {@code unitWeight}: their accelerators
 */
public record Split(
    String task,
    int podsInAUnit,
    int units,
    Map<String, Integer> head,
    long headWeight,
    long unitWeight) {
  private static final int MOST_PODS = 1_000_000;

  /**
   * The task that is dealt out is the one with the most accelerators. It gets as many pods as make
   * up the total.
   *
   * @throws IllegalArgumentException if no number of pods does
   */
  static Split of(Template template, String accelerator, long total) {
    ToLongFunction<TaskSpec> each =
        task ->
            template.estimates().getOrDefault(task.name(), Map.of()).getOrDefault(accelerator, 0L);
    TaskSpec dealt =
        template.spec().tasks().reversed().stream()
            .filter(task -> each.applyAsLong(task) > 0)
            .max(
                Comparator.comparingDouble(
                    task -> (double) each.applyAsLong(task) * task.replicas()))
            .orElseThrow(() -> new IllegalArgumentException("no task asks for " + accelerator));
    Map<String, Integer> head = new HashMap<>(template.replicas());
    head.remove(dealt.name());
    long headWeight = Charges.of(head, template.estimates()).of(accelerator);
    int pods =
        dealt.partitionPolicy() == null ? 1 : Math.max(1, dealt.partitionPolicy().partitionSize());
    long weight = Charges.of(Map.of(dealt.name(), pods), template.estimates()).of(accelerator);
    long rest = total - headWeight;
    if (rest < weight || rest % weight != 0 || rest / weight > MOST_PODS / pods) {
      throw new IllegalArgumentException(
          "%d %s cannot be made up: task %s comes in steps of %d, and the other tasks have %d"
              .formatted(total, accelerator, dealt.name(), weight, headWeight));
    }
    return new Split(dealt.name(), pods, (int) (rest / weight), head, headWeight, weight);
  }

  /** The replicas of a part that has so many units. */
  public Map<String, Integer> replicasOf(int count, boolean isFirst) {
    Map<String, Integer> replicas = new TreeMap<>(isFirst ? head : Map.of());
    if (count > 0) {
      replicas.put(task, count * podsInAUnit);
    }
    return replicas;
  }

  /** The units of so many parts whose accelerators are as equal as can be. */
  List<Integer> deal(int parts) {
    long fairShare =
        Math.round(
            ((double) headWeight / unitWeight + units) / parts - (double) headWeight / unitWeight);
    int first =
        parts == 1
            ? units
            : Math.clamp(fairShare, head.isEmpty() || headWeight == 0 ? 1 : 0, units);
    int rest = units - first;
    if (rest < parts - 1) {
      throw new IllegalArgumentException(
          "task %s has too few pods for %d parts".formatted(task, parts));
    }
    List<Integer> counts = new ArrayList<>(List.of(first));
    for (int index = 0; index < parts - 1; index++) {
      counts.add(rest / (parts - 1) + (index < rest % (parts - 1) ? 1 : 0));
    }
    return counts;
  }

  /** The fewest parts of which none has more accelerators than this. */
  int partsOfAtMost(long accelerators) {
    if (accelerators < Math.max(unitWeight, headWeight)) {
      throw new IllegalArgumentException(
          "a part needs at least %d accelerators".formatted(Math.max(unitWeight, headWeight)));
    }
    long rest = Math.max(0, units - (accelerators - headWeight) / unitWeight);
    return 1 + (int) Math.ceilDiv(rest, accelerators / unitWeight);
  }
}
