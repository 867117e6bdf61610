package io.merapi.numa.report;

import io.merapi.api.Quantities;
import io.merapi.api.numa.IdSet;
import io.merapi.api.numa.NumaDetails;
import io.merapi.api.numa.NumaDetails.Holder;
import io.merapi.api.numa.NumaDetails.NumaNode;
import io.merapi.api.numa.Numatopology;
import io.merapi.api.numa.NumatopologySpec;
import io.merapi.api.numa.NumatopologySpec.CpuPlace;
import io.merapi.api.numa.NumatopologySpec.PodAllocation;
import io.merapi.api.numa.NumatopologySpec.Pool;
import io.merapi.api.schema.Absent;
import io.merapi.numa.kubelet.Checkpoints;
import io.merapi.numa.kubelet.KubeletSettings;
import io.merapi.numa.machine.Machine;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** All that is published of a node. The same facts always give an equal report. */
public record Report(NumatopologySpec spec, NumaDetails details) {
  public static Report of(
      Machine machine,
      KubeletSettings settings,
      Checkpoints checkpoints,
      Supply supply,
      List<Tenant> tenants) {
    // The checkpoint's is the policy in force, though the configuration may have been edited since.
    String cpuPolicy = checkpoints.cpuPolicy().orElse(settings.cpuPolicy());
    DeviceTable devices = DeviceTable.of(supply, tenants);
    List<Holder> holders = new ArrayList<>();
    List<PodAllocation> allocations = new ArrayList<>();
    IdSet free = machine.cpuIds().minus(supply.reservedCpus());
    for (Tenant tenant : tenants) {
      Holder holder = tenant.holder(devices.listed().keySet());
      free = free.minus(holder.cpus());
      if (!holder.cpus().isEmpty()) {
        allocations.add(tenant.allocation());
      }
      if (holdsAnything(holder)
          || (tenant.guaranteed() && cpuPolicy.equals(KubeletSettings.STATIC))) {
        holders.add(holder);
      }
    }
    Map<String, CpuPlace> places = new LinkedHashMap<>();
    machine.cpus().forEach((cpu, place) -> places.put(cpu.toString(), place));
    return new Report(
        new NumatopologySpec(
            new TreeMap<>(
                Map.of(
                    NumatopologySpec.CPU_MANAGER_POLICY,
                    cpuPolicy,
                    NumatopologySpec.TOPOLOGY_MANAGER_POLICY,
                    settings.topologyPolicy())),
            reserved(settings, supply),
            Map.of(NumatopologySpec.CPU, new Pool(free.toString(), places.size())),
            places,
            allocations),
        new NumaDetails(
            settings.managers(),
            supply.reservedCpus(),
            machine.nodes().stream()
                .map(node ->
                    new NumaNode(
                        node.id(),
                        node.distances(),
                        node.capacity(),
                        Absent.asEmpty(supply.memory().get(node.id()))))
                .toList(),
            devices.listed(),
            devices.omitted(),
            machine.pci(),
            holders));
  }

  /** The object, with no owner. */
  public Numatopology named(String node) {
    Numatopology object = new Numatopology();
    object.getMetadata().setName(node);
    object.getMetadata().setAnnotations(Map.of(NumaDetails.ANNOTATION, details.format()));
    object.setSpec(spec);
    return object;
  }

  /** How many CPUs of each NUMA node can still be given out. */
  public Map<Integer, Integer> freeCpus() {
    IdSet free =
        IdSet.parse(Objects.requireNonNull(spec.numares().get(NumatopologySpec.CPU)).allocatable());
    Map<Integer, Integer> counts = new TreeMap<>();
    spec.cpuDetail()
        .forEach((cpu, place) ->
            counts.merge(place.numa(), free.contains(Integer.parseInt(cpu)) ? 1 : 0, Integer::sum));
    return counts;
  }

  private static boolean holdsAnything(Holder holder) {
    return !holder.cpus().isEmpty() || !holder.devices().isEmpty() || !holder.memory().isEmpty();
  }

  private static Map<String, String> reserved(KubeletSettings settings, Supply supply) {
    Map<String, String> amounts = new TreeMap<>();
    settings
        .reserved()
        .forEach((resource, amount) -> amounts.put(resource, Quantities.format(resource, amount)));
    if (!supply.reservedCpus().isEmpty()) {
      amounts.putIfAbsent(NumatopologySpec.CPU, String.valueOf(supply.reservedCpus().size()));
    }
    return amounts;
  }
}
