package io.merapi.engine.numa;

import io.merapi.engine.numa.Demand.Step;
import io.merapi.engine.spec.NumaLayout;
import io.merapi.engine.spec.NumaWish;
import io.merapi.engine.spec.Resources;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The rules of the kubelets of one layout, and the answers that have been worked out from them. */
final class Kubelet {
  private static final int MOST_REMEMBERED = 2_000;

  private final NumaLayout layout;
  private final Pools pools;
  private final Map<String, long[]> mostByWidth = new HashMap<>();
  private final Map<Integer, List<Integer>> setsByWidth = new HashMap<>();
  private final Map<NumaWish, Demand> demands = new HashMap<>();
  private final Map<Situation, Orders.Finding> findings = new HashMap<>();

  Kubelet(NumaLayout layout) {
    this.layout = layout;
    this.pools = new Pools(layout.pools());
  }

  NumaLayout layout() {
    return layout;
  }

  Pools pools() {
    return pools;
  }

  Demand demandOf(NumaWish wish) {
    return recall(demands, wish, this::workOut);
  }

  Orders.Finding judge(Situation situation) {
    return Headroom.suffices(pools, situation)
        ? Orders.Finding.SAFE
        : recall(findings, situation, _ -> new Orders(pools).judge(situation));
  }

  /** The fewest NUMA nodes that could have this much, were nothing taken, reserved or unhealthy. */
  int widthOf(String resource, int amount) {
    int located = amount - layout.strays().getOrDefault(resource, 0);
    long[] most = mostByWidth.computeIfAbsent(resource, pools::mostByWidth);
    return IntStream.range(1, most.length)
        .filter(width -> most[width] >= located)
        .findFirst()
        .orElse(most.length - 1);
  }

  private Demand workOut(NumaWish wish) {
    List<Step> steps = new ArrayList<>();
    for (NumaWish.Container container : wish.containers()) {
      SortedMap<String, Integer> amounts = new TreeMap<>(container.amounts());
      amounts.keySet().removeIf(resource -> pools.of(resource).isEmpty());
      if (!amounts.isEmpty()) {
        steps.add(new Step(amounts, setsFor(amounts), container.lends(), 0));
      }
    }
    if (!layout.podScope() || steps.isEmpty()) {
      return new Demand(steps, reusesCpus(steps, steps.stream().allMatch(Step::isNarrow)));
    }
    SortedMap<String, Integer> peak = peakOf(steps);
    List<Integer> sets = setsFor(peak);
    int spareCpus =
        reusesCpus(steps, sets.stream().allMatch(set -> Integer.bitCount(set) == 1))
            ? 0
            : steps.stream().mapToInt(step -> step.amountOf(Resources.CPU)).sum()
                - peak.getOrDefault(Resources.CPU, 0);
    return new Demand(List.of(new Step(peak, sets, false, spareCpus)), true);
  }

  /** The most that the containers need at any one time. */
  private static SortedMap<String, Integer> peakOf(List<Step> steps) {
    SortedMap<String, Integer> peak = new TreeMap<>();
    Map<String, Integer> lasting = new HashMap<>();
    for (Step step : steps) {
      step.amounts()
          .forEach((resource, amount) -> {
            int now = lasting.getOrDefault(resource, 0) + amount;
            peak.merge(resource, now, Math::max);
            if (!step.lends()) {
              lasting.put(resource, now);
            }
          });
    }
    return peak;
  }

  /**
   * The CPU manager gives an init container's CPUs no precedence. They come first all the same when
   * it is asked for the same number again, or for whole cores of one NUMA node.
   */
  private boolean reusesCpus(List<Step> steps, boolean isNarrow) {
    List<Integer> counts =
        steps.stream().map(step -> step.amountOf(Resources.CPU)).filter(cpus -> cpus > 0).toList();
    NumaLayout.Cores cores = layout.cores();
    return Set.copyOf(counts).size() <= 1
        || (isNarrow
            && cores.packed()
            && counts.stream().allMatch(cpus -> cpus % cores.threads() == 0));
  }

  /** A set is preferred only if it is, for each resource on its own, as small as can be. */
  private List<Integer> setsFor(Map<String, Integer> amounts) {
    Set<Integer> widths = new HashSet<>();
    amounts.forEach((resource, amount) -> widths.add(widthOf(resource, amount)));
    if (layout.alignment() == NumaLayout.Alignment.SINGLE_NUMA_NODE) {
      widths.add(1);
    }
    if (widths.size() > 1) {
      return List.of();
    }
    return setsByWidth.computeIfAbsent(widths.iterator().next(), this::rankSets).stream()
        .filter(set -> pools.have(pools.usable(), amounts, set))
        .toList();
  }

  private List<Integer> rankSets(int width) {
    return pools
        .sets()
        .filter(set -> Integer.bitCount(set) == width)
        .boxed()
        .sorted(Comparator.comparingLong(this::distanceWithin).thenComparingInt(set -> set))
        .toList();
  }

  private long distanceWithin(int set) {
    long sum = 0;
    for (int from = 0; from < layout.distances().size(); from++) {
      for (int to = 0; to < layout.distances().size(); to++) {
        sum += (set >> from & set >> to & 1) == 1 ? layout.distances().get(from).get(to) : 0;
      }
    }
    return sum;
  }

  private static <K, V> V recall(Map<K, V> memory, K question, Function<K, V> answer) {
    if (memory.size() > MOST_REMEMBERED) {
      memory.clear();
    }
    return memory.computeIfAbsent(question, answer);
  }
}
