package io.merapi.numa.report;

import io.merapi.api.numa.IdSet;
import io.merapi.api.numa.NumaDetails;
import io.merapi.api.numa.NumaDetails.DeviceGroup;
import io.merapi.api.numa.NumatopologySpec;
import io.merapi.api.numa.NumatopologySpec.CpuPlace;
import io.merapi.api.schema.Absent;
import io.merapi.kubelet.Resources;
import io.merapi.numa.kubelet.Checkpoints;
import io.merapi.numa.kubelet.KubeletSettings;
import io.merapi.numa.machine.Machine;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the kubelet has to give, in use or not.
 *
 * @param devices the healthy ones: for each resource, the NUMA nodes of each by its ID
 * @param lostDevices those that have been seen, and that the kubelet still counts as unhealthy
 * @param omittedResources those that were left out before, and of which nothing newer is known
 * @param memory bytes by NUMA node and resource
 */
public record Supply(
    IdSet reservedCpus,
    Map<String, Map<String, IdSet>> devices,
    Map<String, Map<String, IdSet>> lostDevices,
    List<String> omittedResources,
    Map<Integer, Map<String, Long>> memory) {

  /**
   * As the kubelet tells it. It does not name unhealthy devices, nor any at all until their plugin
   * has registered again, so those are taken from before while the Node's capacity suggests them.
   */
  public static Supply told(
      Resources offer,
      Machine machine,
      KubeletSettings settings,
      Map<String, Long> capacity,
      @Nullable NumaDetails previous) {
    Map<String, Map<String, IdSet>> devices = new HashMap<>();
    offer
        .devices()
        .forEach((resource, places) ->
            places.forEach((id, numa) -> of(devices, resource).put(id, Tenant.ids(numa))));
    Map<String, Map<String, IdSet>> lost =
        earlier(
            previous,
            group -> Stream.concat(group.ids().stream(), group.unhealthy().stream()).toList());
    lost.keySet()
        .removeIf(resource -> {
          Long counted = capacity.get(resource);
          int healthy = Absent.asEmpty(devices.get(resource)).size();
          return counted == null || (healthy > 0 && counted <= healthy);
        });
    Map<Integer, Map<String, Long>> memory = new HashMap<>();
    for (Resources.Block block : offer.memory()) {
      block
          .numa()
          .forEach(id ->
              memory
                  .computeIfAbsent(id, _ -> new TreeMap<>())
                  .put(block.resource(), block.bytes()));
    }
    IdSet reserved =
        offer.cpus().isEmpty()
            ? settings.reservedCpus()
            : machine.cpuIds().minus(Tenant.ids(offer.cpus()));
    return new Supply(reserved, devices, lost, List.of(), memory);
  }

  /** When the kubelet cannot be asked: as it last told, or else as its files suggest. */
  public static Supply inferred(
      Machine machine,
      KubeletSettings settings,
      Checkpoints checkpoints,
      @Nullable NumaDetails previous) {
    IdSet reserved = reservedCpus(machine, settings, checkpoints);
    Map<Integer, Map<String, Long>> memory = new HashMap<>();
    if (previous != null) {
      previous.nodes().forEach(node -> memory.put(node.id(), node.allocatable()));
      if (settings.reservedCpus().isEmpty() && previous.reservedCpus().size() == reserved.size()) {
        reserved = previous.reservedCpus();
      }
    }
    return new Supply(
        reserved,
        earlier(previous, DeviceGroup::ids),
        earlier(previous, DeviceGroup::unhealthy),
        previous == null ? List.of() : previous.omittedResources(),
        memory);
  }

  private static IdSet reservedCpus(
      Machine machine, KubeletSettings settings, Checkpoints checkpoints) {
    if (!settings.reservedCpus().isEmpty()
        || !checkpoints.cpuPolicy().orElse(settings.cpuPolicy()).equals(KubeletSettings.STATIC)) {
      return settings.reservedCpus();
    }
    // Under strict-cpu-reservation they are those that the checkpoint leaves out.
    IdSet saved =
        Census.ofSnapshot(checkpoints).stream()
            .map(Tenant::cpus)
            .reduce(checkpoints.sharedCpus(), IdSet::plus);
    IdSet leftOut = machine.cpuIds().minus(saved);
    if (!saved.isEmpty() && !leftOut.isEmpty()) {
      return leftOut;
    }
    // Otherwise the kubelet takes the lowest cores, whole where it can.
    Map<CpuPlace, List<Integer>> cores = new LinkedHashMap<>();
    machine
        .cpus()
        .forEach((cpu, place) -> cores.computeIfAbsent(place, _ -> new ArrayList<>()).add(cpu));
    return IdSet.of(
        cores.entrySet().stream()
            .sorted(Map.Entry.comparingByKey(Comparator.comparingInt(CpuPlace::numa)))
            .flatMap(core -> core.getValue().stream())
            .mapToInt(Integer::intValue)
            .limit(
                Math.ceilDiv(
                    Math.max(0, settings.reserved().getOrDefault(NumatopologySpec.CPU, 0L)),
                    1000)));
  }

  private static Map<String, Map<String, IdSet>> earlier(
      @Nullable NumaDetails previous, Function<DeviceGroup, List<String>> ids) {
    Map<String, Map<String, IdSet>> devices = new HashMap<>();
    if (previous != null) {
      previous
          .devices()
          .forEach((resource, groups) ->
              groups.forEach(group ->
                  ids.apply(group).forEach(id -> of(devices, resource).put(id, group.numa()))));
    }
    return devices;
  }

  static Map<String, IdSet> of(Map<String, Map<String, IdSet>> devices, String resource) {
    return devices.computeIfAbsent(resource, _ -> new TreeMap<>());
  }
}
