package io.merapi.engine.numa;

import io.merapi.engine.spec.NumaLayout.Alignment;
import io.merapi.engine.spec.NumaWish;
import io.merapi.engine.spec.Resources;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A second, plain statement of the kubelet's admission, which shares no code with the engine. It
 * deals in single CPUs and devices, lists each resource's hints, and takes CPUs core by core.
 */
final class PlainKubelet {
  static final int THREADS = 2;

  /** A CPU or a device. The CPUs of a core have neighbouring numbers. */
  record Unit(String resource, int numa, int number) {
    boolean isIn(int set) {
      return (set >> numa & 1) == 1;
    }
  }

  /** What a pod has been given so far, and the part of it that later containers may have too. */
  private record Progress(Set<Unit> given, Set<Unit> reusable) {}

  private final Alignment alignment;
  private final boolean podScope;
  private final int numaNodes;
  private final List<Unit> units = new ArrayList<>();

  /** Takes what each NUMA node has, such as {@code cpu=8,gpu=2}. */
  PlainKubelet(Alignment alignment, boolean podScope, List<String> sizes) {
    this.alignment = alignment;
    this.podScope = podScope;
    this.numaNodes = sizes.size();
    for (int numa = 0; numa < numaNodes; numa++) {
      for (Map.Entry<String, Integer> size : NumaPods.amounts(sizes.get(numa)).entrySet()) {
        for (int number = 0; number < size.getValue(); number++) {
          units.add(new Unit(size.getKey(), numa, number));
        }
      }
    }
  }

  List<Unit> units() {
    return units;
  }

  /** All that the pod may be given, as the device plugins choose. Empty if it may be refused. */
  List<Set<Unit>> admit(NumaWish pod, Set<Unit> taken) {
    List<Progress> ways = List.of(new Progress(Set.of(), Set.of()));
    int ofThePod = podScope ? affinity(NumaPods.peakOf(pod), taken, ways.getFirst()) : 0;
    for (NumaWish.Container container : pod.containers()) {
      List<Progress> next = new ArrayList<>();
      for (Progress way : ways) {
        int set = podScope ? ofThePod : affinity(container.amounts(), taken, way);
        if (set == 0) {
          return List.of();
        }
        for (Set<Unit> got : allocations(container.amounts(), set, taken, way)) {
          Set<Unit> reusable = new HashSet<>(way.reusable());
          var _ = container.lends() ? reusable.addAll(got) : reusable.removeAll(got);
          next.add(new Progress(union(way.given(), got), reusable));
        }
      }
      ways = next;
    }
    return ways.stream().map(Progress::given).distinct().toList();
  }

  static Set<Unit> union(Collection<Unit> some, Collection<Unit> others) {
    Set<Unit> all = new HashSet<>(some);
    all.addAll(others);
    return all;
  }

  /** The lowest set that every resource prefers, or 0. */
  private int affinity(Map<String, Integer> amounts, Set<Unit> taken, Progress way) {
    List<Integer> common = new ArrayList<>(IntStream.range(1, 1 << numaNodes).boxed().toList());
    amounts.forEach(
        (resource, amount) -> common.retainAll(preferred(resource, amount, taken, way)));
    common.removeIf(set -> alignment == Alignment.SINGLE_NUMA_NODE && Integer.bitCount(set) > 1);
    return common.isEmpty() ? 0 : common.getFirst();
  }

  private List<Integer> preferred(String resource, int amount, Set<Unit> taken, Progress way) {
    int fewest = numaNodes;
    List<Integer> hints = new ArrayList<>();
    for (int set = 1; set < 1 << numaNodes; set++) {
      List<Unit> within = within(resource, set);
      if (within.size() >= amount) {
        fewest = Math.min(fewest, Integer.bitCount(set));
      }
      if (way.reusable().stream()
              .filter(unit -> unit.resource().equals(resource))
              .allMatch(within::contains)
          && open(resource, set, taken, way).size() >= amount) {
        hints.add(set);
      }
    }
    int width = fewest;
    return hints.stream().filter(set -> Integer.bitCount(set) == width).toList();
  }

  private List<Set<Unit>> allocations(
      Map<String, Integer> amounts, int set, Set<Unit> taken, Progress way) {
    List<Set<Unit>> ways = List.of(Set.of());
    for (Map.Entry<String, Integer> ask : amounts.entrySet()) {
      List<Unit> open = open(ask.getKey(), set, taken, way);
      List<Set<Unit>> choices =
          ask.getKey().equals(Resources.CPU)
              ? List.of(packedCpus(open, ask.getValue()))
              : anyDevices(open, ask.getValue(), way.reusable());
      ways = ways.stream().flatMap(got -> choices.stream().map(more -> union(got, more))).toList();
    }
    return ways;
  }

  /** Whole NUMA nodes, then whole cores, then single CPUs, from the fullest places first. */
  private Set<Unit> packedCpus(List<Unit> open, int amount) {
    Function<Unit, List<Unit>> coreOf =
        cpu ->
            within(Resources.CPU, 1 << cpu.numa()).stream()
                .filter(other -> other.number() / THREADS == cpu.number() / THREADS)
                .toList();
    Function<Unit, List<Unit>> numaNodeOf = cpu -> within(Resources.CPU, 1 << cpu.numa());
    List<Unit> left = new ArrayList<>(open);
    Set<Unit> got = new HashSet<>();
    for (Function<Unit, List<Unit>> blockOf : List.of(numaNodeOf, coreOf, List::<Unit>of)) {
      Comparator<Unit> fullestFirst =
          Comparator.<Unit>comparingLong(
                  cpu -> numaNodeOf.apply(cpu).stream().filter(left::contains).count())
              .thenComparingInt(Unit::numa)
              .thenComparingLong(cpu -> coreOf.apply(cpu).stream().filter(left::contains).count())
              .thenComparingInt(Unit::number);
      for (Unit cpu : left.stream().sorted(fullestFirst).toList()) {
        List<Unit> block = blockOf.apply(cpu);
        if (left.containsAll(block) && got.size() + block.size() <= amount) {
          got.addAll(block);
          left.removeAll(block);
        }
      }
    }
    return got;
  }

  /** Reusable ones come first. Of choices that differ only within a NUMA node, one is given. */
  private static List<Set<Unit>> anyDevices(List<Unit> open, int amount, Set<Unit> reusable) {
    long reused = Math.min(amount, open.stream().filter(reusable::contains).count());
    Map<List<String>, Set<Unit>> choices = new LinkedHashMap<>();
    for (int bits = 0; bits < 1 << open.size(); bits++) {
      List<Unit> chosen = BitSet.valueOf(new long[] {bits}).stream().mapToObj(open::get).toList();
      if (chosen.size() == amount && chosen.stream().filter(reusable::contains).count() == reused) {
        choices.putIfAbsent(
            chosen.stream()
                .map(unit -> unit.numa() + " " + reusable.contains(unit))
                .sorted()
                .toList(),
            Set.copyOf(chosen));
      }
    }
    return List.copyOf(choices.values());
  }

  private List<Unit> open(String resource, int set, Set<Unit> taken, Progress way) {
    return within(resource, set).stream()
        .filter(unit ->
            way.reusable().contains(unit) || !(taken.contains(unit) || way.given().contains(unit)))
        .toList();
  }

  private List<Unit> within(String resource, int set) {
    return units.stream()
        .filter(unit -> unit.resource().equals(resource) && unit.isIn(set))
        .toList();
  }
}
