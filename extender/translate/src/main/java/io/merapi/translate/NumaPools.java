package io.merapi.translate;

import io.merapi.api.numa.IdSet;
import io.merapi.api.numa.NumaDetails;
import io.merapi.api.numa.NumatopologySpec;
import io.merapi.engine.spec.NumaLayout;
import io.merapi.engine.spec.Resources;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Sorts a node's CPUs and devices into the engine's pools, and counts sets of them by pool. */
final class NumaPools {
  /** A pool, with those of its CPUs or devices that are usable. */
  private record Members(String resource, IdSet numa, int size, IdSet cpus, Set<String> devices) {
    int countAmong(IdSet someCpus, Map<String, List<String>> someDevices) {
      List<String> ids = someDevices.getOrDefault(resource, List.of());
      return cpus.size()
          - cpus.minus(someCpus).size()
          + (int) ids.stream().distinct().filter(devices::contains).count();
    }
  }

  private final List<Members> pools = new ArrayList<>();
  private IdSet numaNodes = IdSet.EMPTY;

  void addCpus(Map<Integer, NumatopologySpec.CpuPlace> cpus, IdSet reserved) {
    Map<Integer, List<Integer>> byNumaNode = new TreeMap<>();
    cpus.forEach(
        (cpu, place) -> byNumaNode.computeIfAbsent(place.numa(), _ -> new ArrayList<>()).add(cpu));
    byNumaNode.forEach((numa, members) -> {
      IdSet all = IdSet.of(members.stream().mapToInt(cpu -> cpu));
      add(new Members(Resources.CPU, IdSet.of(numa), all.size(), all.minus(reserved), Set.of()));
    });
  }

  void addDevices(String resource, List<NumaDetails.DeviceGroup> groups) {
    if (groups.stream().allMatch(group -> group.numa().isEmpty())) {
      return;
    }
    for (NumaDetails.DeviceGroup group : groups) {
      Set<String> all = new HashSet<>(group.ids());
      all.addAll(group.unhealthy());
      add(new Members(resource, group.numa(), all.size(), IdSet.EMPTY, Set.copyOf(group.ids())));
    }
  }

  int size() {
    return pools.size();
  }

  /** Those that have anything. */
  IdSet numaNodes() {
    return numaNodes;
  }

  /** These NUMA nodes as one of the engine's sets. */
  int setOf(IdSet numa) {
    List<Integer> known = numaNodes.stream().boxed().toList();
    return numa.stream().filter(known::contains).map(id -> 1 << known.indexOf(id)).sum();
  }

  List<NumaLayout.Pool> describe() {
    return pools.stream()
        .map(pool ->
            new NumaLayout.Pool(
                pool.resource(),
                setOf(pool.numa()),
                pool.size(),
                pool.cpus().size() + pool.devices().size()))
        .toList();
  }

  /** How many usable members of each pool are among these. */
  List<Integer> count(IdSet cpus, Map<String, List<String>> devices) {
    return pools.stream().map(pool -> pool.countAmong(cpus, devices)).toList();
  }

  private void add(Members pool) {
    pools.add(pool);
    numaNodes = numaNodes.plus(pool.numa());
  }
}
