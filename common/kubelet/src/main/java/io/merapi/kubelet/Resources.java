package io.merapi.kubelet;

import io.merapi.kubelet.wire.resources.Devices;
import io.merapi.kubelet.wire.resources.Memory;
import io.merapi.kubelet.wire.resources.Place;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * CPUs, devices and memory, with their NUMA nodes: those of one container, or all that the kubelet
 * has to give.
 *
 * @param devices for each resource, the NUMA nodes of each device by its ID
 */
public record Resources(
    Set<Integer> cpus, Map<String, Map<String, Set<Integer>>> devices, List<Block> memory) {

  /** An amount of memory or of huge pages. */
  public record Block(String resource, long bytes, Set<Integer> numa) {}

  public boolean isEmpty() {
    return cpus.isEmpty() && devices.isEmpty() && memory.isEmpty();
  }

  static Resources of(List<Long> cpus, List<Devices> entries, List<Memory> memory) {
    Map<String, Map<String, Set<Integer>>> devices = new HashMap<>();
    for (Devices entry : entries) {
      var places = devices.computeIfAbsent(entry.getResourceName(), _ -> new HashMap<>());
      Set<Integer> numa = nodes(entry.getPlace());
      entry.getIdsList().forEach(id -> places.merge(id, numa, Resources::union));
    }
    return new Resources(
        cpus.stream().map(Long::intValue).collect(Collectors.toUnmodifiableSet()),
        devices,
        memory.stream()
            .map(block ->
                new Block(block.getResourceName(), block.getBytes(), nodes(block.getPlace())))
            .toList());
  }

  private static Set<Integer> union(Set<Integer> some, Set<Integer> others) {
    return Stream.concat(some.stream(), others.stream()).collect(Collectors.toUnmodifiableSet());
  }

  private static Set<Integer> nodes(Place place) {
    return place.getNodesList().stream()
        .map(node -> (int) node.getId())
        .collect(Collectors.toUnmodifiableSet());
  }
}
