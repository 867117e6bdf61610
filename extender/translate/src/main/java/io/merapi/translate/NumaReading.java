package io.merapi.translate;

import io.merapi.api.Quantities;
import io.merapi.api.numa.IdSet;
import io.merapi.api.numa.NumaDetails;
import io.merapi.api.numa.Numatopology;
import io.merapi.api.numa.NumatopologySpec;
import io.merapi.api.numa.NumatopologySpec.CpuPlace;
import io.merapi.engine.spec.NumaLayout;
import io.merapi.engine.spec.NumaLayout.Alignment;
import io.merapi.engine.spec.NumaReport;
import io.merapi.engine.spec.NumaReport.Naming;
import io.merapi.engine.spec.Resources;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Describes a Numatopology to the engine, whether Merapi's agent or Volcano's exporter wrote it.
 */
final class NumaReading {
  // More than any machine has. They bound what one object can cost.
  private static final int MOST_POOLS = 256;
  private static final int MOST_PODS = 2_000;

  private static final Set<String> POLICIES =
      Set.of(NumatopologySpec.CPU_MANAGER_POLICY, NumatopologySpec.TOPOLOGY_MANAGER_POLICY);
  private static final NumaDetails NO_DETAILS =
      new NumaDetails(
          NumaDetails.Managers.DEFAULTS,
          IdSet.EMPTY,
          List.of(),
          Map.of(),
          List.of(),
          List.of(),
          List.of());

  private final NumatopologySpec spec;
  private final boolean hasDetails;
  private final NumaDetails details;
  private final Alignment alignment;
  private final Map<Integer, CpuPlace> cpus = new TreeMap<>();
  private final NumaPools pools = new NumaPools();

  /** Throws an IllegalArgumentException that names the fault, as {@link #report} may. */
  NumaReading(Numatopology topology) {
    spec = topology.getSpec();
    Optional<NumaDetails> annotated = NumaDetails.of(topology);
    hasDetails = annotated.isPresent();
    details = annotated.orElse(NO_DETAILS);
    alignment = alignmentOf(spec.policies().get(NumatopologySpec.TOPOLOGY_MANAGER_POLICY));
    if (isStatic(spec.policies().getOrDefault(NumatopologySpec.CPU_MANAGER_POLICY, ""))) {
      spec.cpuDetail().forEach((cpu, place) -> cpus.put(numberOf(cpu), place));
      if (cpus.isEmpty()) {
        throw new IllegalArgumentException("the CPU manager is static, but cpuDetail is empty");
      }
      pools.addCpus(cpus, hasDetails ? details.reservedCpus() : guessReservedCpus());
    }
    if (alignment != Alignment.NONE) {
      new TreeMap<>(details.devices()).forEach(pools::addDevices);
    }
    requireAtMost(
        NumaLayout.MOST_NUMA_NODES, pools.numaNodes().size(), "NUMA nodes have CPUs or devices");
    requireAtMost(MOST_POOLS, pools.size(), "groups of devices or CPUs are listed");
  }

  /** Takes the number of unhealthy devices of each resource, as the Node shows it. */
  NumaReport report(Map<String, Integer> unhealthy) {
    NumaLayout layout =
        new NumaLayout(
            alignment,
            isPodScope(),
            pools.describe(),
            cores(),
            distances(),
            straysAmong(unhealthy));
    if (alignment == Alignment.NONE) {
      // Such a node's reports are all equal, and so cost the engine nothing.
      return new NumaReport(layout, List.of(), List.of(), Naming.EXACTLY, Map.of());
    }
    List<NumaReport.Holding> holdings = new ArrayList<>();
    IdSet unowned = IdSet.of(cpus.keySet().stream().mapToInt(cpu -> cpu)).minus(freeCpus());
    List<NumaDetails.Holder> holders = holders();
    requireAtMost(MOST_PODS, holders.size(), "pods are listed");
    for (NumaDetails.Holder holder : holders) {
      holdings.add(
          new NumaReport.Holding(holder.uid(), pools.count(holder.cpus(), holder.devices())));
      unowned = unowned.minus(holder.cpus());
    }
    Naming byAnother = holdings.isEmpty() ? Naming.NOT_AT_ALL : Naming.LOOSELY;
    return new NumaReport(
        layout,
        holdings,
        pools.count(unowned, Map.of()),
        hasDetails ? Naming.EXACTLY : byAnother,
        cards());
  }

  /** The kubelet's settings that bear on admission and that the prediction leaves out. */
  List<String> unmodelled() {
    List<String> left = new ArrayList<>();
    spec.policies().keySet().stream()
        .filter(key -> !POLICIES.contains(key))
        .sorted()
        .forEach(key -> left.add("policies." + key));
    if (details.managers().memoryPolicy().equalsIgnoreCase("Static")) {
      left.add("the static memory manager");
    }
    if (alignment.refuses()) {
      if (isOn(details.managers().cpuOptions(), "align-by-socket")) {
        left.add("the CPU manager's option align-by-socket");
      }
      details.omittedResources().forEach(resource -> left.add("the devices of " + resource));
    }
    return left.isEmpty()
        ? List.of()
        : List.of(
            "the kubelet may refuse pods for what is not modelled: " + String.join(", ", left));
  }

  private boolean isPodScope() {
    String scope = details.managers().topologyScope();
    if (!Set.of("", "container", "pod").contains(scope)) {
      throw new IllegalArgumentException("\"%s\" is no topology scope".formatted(scope));
    }
    return scope.equals("pod");
  }

  private NumaLayout.Cores cores() {
    Map<String, String> options = details.managers().cpuOptions();
    int cores = Set.copyOf(cpus.values()).size();
    return new NumaLayout.Cores(
        cores == 0 ? 1 : cpus.size() / cores,
        isOn(options, "full-pcpus-only"),
        !isOn(options, "distribute-cpus-across-cores")
            && !isOn(options, "prefer-align-cpus-by-uncorecache"));
  }

  private List<List<Integer>> distances() {
    if (alignment == Alignment.SINGLE_NUMA_NODE
        || !isOn(details.managers().topologyOptions(), "prefer-closest-numa-nodes")) {
      return List.of();
    }
    List<Integer> ids = details.nodes().stream().map(NumaDetails.NumaNode::id).toList();
    List<Integer> used = pools.numaNodes().stream().boxed().toList();
    if (!ids.containsAll(used)
        || details.nodes().stream().anyMatch(node -> node.distances().size() != ids.size())) {
      throw new IllegalArgumentException(
          "prefer-closest-numa-nodes is on, but not every NUMA node has its distances");
    }
    return used.stream()
        .map(from -> details.nodes().get(ids.indexOf(from)).distances())
        .map(row -> used.stream().map(to -> row.get(ids.indexOf(to))).toList())
        .toList();
  }

  private Map<String, Integer> straysAmong(Map<String, Integer> unhealthy) {
    Map<String, Integer> strays = new HashMap<>();
    details
        .devices()
        .forEach((resource, groups) ->
            strays.put(
                resource,
                unhealthy.getOrDefault(resource, 0)
                    - groups.stream().mapToInt(group -> group.unhealthy().size()).sum()));
    strays.values().removeIf(count -> count <= 0);
    return Map.copyOf(strays);
  }

  private IdSet freeCpus() {
    NumatopologySpec.Pool pool = spec.numares().get(NumatopologySpec.CPU);
    if (pool == null && !cpus.isEmpty()) {
      throw new IllegalArgumentException("the CPU manager is static, but numares has no cpu");
    }
    return IdSet.parse(pool == null ? null : pool.allocatable());
  }

  /** Volcano's exporter gives a pod's uid or its name, depending on where it has looked. */
  private List<NumaDetails.Holder> holders() {
    if (hasDetails) {
      return details.pods();
    }
    List<NumaDetails.Holder> holders = new ArrayList<>();
    for (NumatopologySpec.PodAllocation pod : spec.podAllocations()) {
      IdSet held =
          pod.containerAllocations().stream()
              .map(container -> IdSet.parse(container.allocations().get(NumatopologySpec.CPU)))
              .reduce(IdSet.EMPTY, IdSet::plus);
      String uid = Objects.requireNonNullElse(pod.uid(), "");
      String name =
          NumaReport.nameOf(
              Objects.requireNonNullElse(pod.namespace(), ""),
              Objects.requireNonNullElse(pod.name(), ""));
      holders.add(
          new NumaDetails.Holder(
              uid.isEmpty() ? name : uid, null, null, held, Map.of(), List.of()));
    }
    return holders;
  }

  /** Given only their number, the kubelet reserves the first cores of the first NUMA node. */
  private IdSet guessReservedCpus() {
    long millicores =
        Quantities.amount(
            Resources.CPU, spec.resReserved().getOrDefault(NumatopologySpec.CPU, "0"));
    Comparator<CpuPlace> byCore =
        Comparator.comparingInt(CpuPlace::numa)
            .thenComparingInt(CpuPlace::socket)
            .thenComparingInt(CpuPlace::core);
    return IdSet.of(
        cpus.entrySet().stream()
            .sorted(Map.Entry.comparingByValue(byCore))
            .limit(Math.max(0, Math.ceilDiv(millicores, 1000)))
            .mapToInt(Map.Entry::getKey));
  }

  private Map<String, Integer> cards() {
    Map<String, Integer> cards = new HashMap<>();
    for (NumaDetails.PciDevice device : details.pci()) {
      Integer numa = device.numa();
      if (device.kind().equals(NumaDetails.PciDevice.GPU) && numa != null && numa >= 0) {
        device.names().forEach(uuid -> cards.put(uuid, pools.setOf(IdSet.of(numa))));
      }
    }
    return Map.copyOf(cards);
  }

  private static boolean isStatic(String cpuPolicy) {
    if (!Set.of("", NumatopologySpec.NONE, "static").contains(cpuPolicy)) {
      throw new IllegalArgumentException("\"%s\" is no CPU manager's policy".formatted(cpuPolicy));
    }
    return cpuPolicy.equals("static");
  }

  private static Alignment alignmentOf(@Nullable String policy) {
    if (policy == null || policy.isEmpty()) {
      return Alignment.NONE;
    }
    return Stream.of(Alignment.values())
        .filter(alignment -> alignment.policy().equals(policy))
        .findFirst()
        .orElseThrow(
            () -> new IllegalArgumentException("\"%s\" is no topology policy".formatted(policy)));
  }

  private static void requireAtMost(int most, int count, String things) {
    if (count > most) {
      throw new IllegalArgumentException(
          "%d %s, and at most %d can be modelled".formatted(count, things, most));
    }
  }

  private static int numberOf(String cpu) {
    if (!cpu.matches("\\d{1,5}")) {
      throw new IllegalArgumentException("\"%s\" in cpuDetail is no CPU's number".formatted(cpu));
    }
    return Integer.parseInt(cpu);
  }

  /** The kubelet takes each of these for true. */
  private static boolean isOn(Map<String, String> options, String option) {
    return Set.of("1", "t", "true")
        .contains(options.getOrDefault(option, "").toLowerCase(Locale.ROOT));
  }
}
