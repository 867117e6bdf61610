package io.merapi.translate;

import io.merapi.api.numa.IdSet;
import io.merapi.api.numa.NumaDetails;
import io.merapi.api.numa.NumatopologySpec;
import io.merapi.engine.spec.NumaLayout;
import io.merapi.engine.spec.Resources;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Sorts a node's CPUs and devices into the engine's pools, and counts sets of them by pool. */
final class NumaPools {
  /** A pool's members, by number or ID. */
  private record Members(String resource, IdSet numa, Set<String> all, Set<String> usable) {}

  private final List<Members> pools = new ArrayList<>();

  void addCpus(Map<Integer, NumatopologySpec.CpuPlace> cpus, IdSet reserved) {
    cpus.keySet().stream()
        .collect(Collectors.groupingBy(cpu -> numaOf(cpus, cpu), TreeMap::new, Collectors.toList()))
        .forEach((numa, members) -> {
          IdSet all = IdSet.of(members.stream().mapToInt(cpu -> cpu));
          pools.add(
              new Members(
                  Resources.CPU, IdSet.of(numa), namesOf(all), namesOf(all.minus(reserved))));
        });
  }

  void addDevices(String resource, List<NumaDetails.DeviceGroup> groups) {
    if (groups.stream().allMatch(group -> group.numa().isEmpty())) {
      return;
    }
    for (NumaDetails.DeviceGroup group : groups) {
      Set<String> all = new HashSet<>(group.ids());
      all.addAll(group.unhealthy());
      pools.add(new Members(resource, group.numa(), all, Set.copyOf(group.ids())));
    }
  }

  /** The IDs of the NUMA nodes that have anything, in rising order. */
  List<Integer> numaNodes() {
    return pools.stream()
        .flatMap(pool -> pool.numa().stream().boxed())
        .distinct()
        .sorted()
        .toList();
  }

  /** These NUMA nodes as one of the engine's sets. */
  int setOf(IdSet numa) {
    List<Integer> known = numaNodes();
    return numa.stream().filter(known::contains).map(id -> 1 << known.indexOf(id)).sum();
  }

  List<NumaLayout.Pool> describe() {
    return pools.stream()
        .map(pool ->
            new NumaLayout.Pool(
                pool.resource(), setOf(pool.numa()), pool.all().size(), pool.usable().size()))
        .toList();
  }

  /** How many usable members of each pool are among these. */
  List<Integer> count(IdSet cpus, Map<String, List<String>> devices) {
    return pools.stream()
        .map(pool -> {
          Collection<String> held =
              pool.resource().equals(Resources.CPU)
                  ? namesOf(cpus)
                  : devices.getOrDefault(pool.resource(), List.of());
          return (int) held.stream().distinct().filter(pool.usable()::contains).count();
        })
        .toList();
  }

  private static int numaOf(Map<Integer, NumatopologySpec.CpuPlace> cpus, int cpu) {
    return Objects.requireNonNull(cpus.get(cpu)).numa();
  }

  private static Set<String> namesOf(IdSet cpus) {
    return cpus.stream().mapToObj(Integer::toString).collect(Collectors.toSet());
  }
}
