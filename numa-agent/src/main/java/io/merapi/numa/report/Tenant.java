package io.merapi.numa.report;

import io.merapi.api.numa.IdSet;
import io.merapi.api.numa.NumaDetails.Holder;
import io.merapi.api.numa.NumaDetails.MemoryBlock;
import io.merapi.api.numa.NumatopologySpec;
import io.merapi.api.numa.NumatopologySpec.ContainerAllocation;
import io.merapi.api.numa.NumatopologySpec.PodAllocation;
import io.merapi.kubelet.Resources;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A pod that the kubelet has admitted, with what its containers hold by their names.
 *
 * @param uid null unless the API server has it among the pods that have not ended
 */
public record Tenant(
    @Nullable String uid,
    @Nullable String namespace,
    @Nullable String name,
    boolean guaranteed,
    NavigableMap<String, Resources> containers) {

  static IdSet ids(Collection<Integer> numbers) {
    // Some plugins pass on the -1 by which sysfs says that it does not know.
    return IdSet.of(numbers.stream().mapToInt(Integer::intValue).filter(number -> number >= 0));
  }

  public IdSet cpus() {
    return containers.values().stream()
        .map(held -> ids(held.cpus()))
        .reduce(IdSet.EMPTY, IdSet::plus);
  }

  /** Containers share the devices that an init container had before them. */
  Map<String, Map<String, Set<Integer>>> devices() {
    Map<String, Map<String, Set<Integer>>> all = new TreeMap<>();
    for (Resources held : containers.values()) {
      held.devices()
          .forEach((resource, places) ->
              all.computeIfAbsent(resource, _ -> new TreeMap<>()).putAll(places));
    }
    return all;
  }

  Holder holder(Set<String> listedResources) {
    Map<String, List<String>> ids = new TreeMap<>();
    devices().forEach((resource, places) -> ids.put(resource, List.copyOf(places.keySet())));
    ids.keySet().retainAll(listedResources);
    List<MemoryBlock> memory =
        containers.values().stream()
            .flatMap(held -> held.memory().stream())
            .filter(block -> block.bytes() > 0)
            .map(block -> new MemoryBlock(block.resource(), block.bytes(), ids(block.numa())))
            .sorted(Comparator.comparing(MemoryBlock::resource))
            .toList();
    return new Holder(uid, namespace, name, cpus(), ids, memory);
  }

  PodAllocation allocation() {
    List<ContainerAllocation> exclusive = new ArrayList<>();
    containers.forEach((container, held) -> {
      if (!held.cpus().isEmpty()) {
        exclusive.add(
            new ContainerAllocation(
                container, Map.of(NumatopologySpec.CPU, ids(held.cpus()).toString())));
      }
    });
    return new PodAllocation(uid, namespace, name, exclusive);
  }
}
