package io.merapi.numa.machine;

import io.merapi.api.Quantities;
import io.merapi.api.numa.IdSet;
import io.merapi.api.numa.NumaDetails.NumaNode;
import io.merapi.api.numa.NumatopologySpec.CpuPlace;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads CPUs and NUMA nodes from sysfs, so as to see them as the kubelet does. */
final class SysfsReader {
  private static final Pattern TOTAL = Pattern.compile("MemTotal:\\s*(\\d+) kB");
  private static final Pattern PAGE_SIZE = Pattern.compile("hugepages-(\\d{1,12})kB");

  private final Folder root;
  private final Folder cpuFolder;
  private final Folder nodeFolder;

  SysfsReader(Folder root) {
    this.root = root;
    cpuFolder = root.at("sys/devices/system/cpu");
    nodeFolder = root.at("sys/devices/system/node");
  }

  Machine read() {
    IdSet online = onlineCpus();
    IdSet nodeIds =
        nodeFolder.read("online", IdSet::parse).orElseGet(() -> nodeFolder.numbered("node"));
    NavigableMap<Integer, CpuPlace> cpus = new TreeMap<>();
    List<NumaNode> nodes = new ArrayList<>();
    if (nodeIds.isEmpty()) {
      // In a kernel without NUMA, the kubelet takes each socket for a node.
      online.stream().forEach(cpu -> place(cpu, null).ifPresent(place -> cpus.put(cpu, place)));
      cpus.values().stream()
          .map(CpuPlace::numa)
          .distinct()
          .sorted()
          .forEach(id -> nodes.add(new NumaNode(id, List.of(), Map.of(), Map.of())));
    }
    for (int id : nodeIds.stream().toArray()) {
      Folder node = nodeFolder.at("node" + id);
      cpusOf(node).stream()
          .filter(online::contains)
          .forEach(cpu -> place(cpu, id).ifPresent(place -> cpus.put(cpu, place)));
      nodes.add(new NumaNode(id, distances(node, nodeIds), memory(node), Map.of()));
    }
    if (cpus.isEmpty()) {
      throw new UnreadableException(cpuFolder + " describes no CPU that is online");
    }
    IdSet placed = IdSet.of(cpus.keySet().stream().mapToInt(Integer::intValue));
    return new Machine(cpus, online.minus(placed), nodes, new PciReader(root, cpus).read());
  }

  /** The older form of a list of CPUs: hexadecimal words with commas, the lowest last. */
  static IdSet mask(String text) {
    BigInteger bits = new BigInteger(text.replace(",", ""), 16);
    return IdSet.of(IntStream.range(0, bits.bitLength()).filter(bits::testBit));
  }

  private IdSet onlineCpus() {
    if (!cpuFolder.isFolder()) {
      throw new UnreadableException(cpuFolder + " does not exist: name the folder that holds sys");
    }
    return cpuFolder
        .read("online", IdSet::parse)
        .orElseGet(() ->
            IdSet.of(
                cpuFolder.numbered("cpu").stream()
                    .filter(
                        cpu -> cpuFolder.read("cpu" + cpu + "/online", "1"::equals).orElse(true))));
  }

  private static IdSet cpusOf(Folder node) {
    if (!node.isFolder()) {
      throw new UnreadableException(node + " does not exist, though that node is online");
    }
    return node.read("cpulist", IdSet::parse)
        .or(() -> node.read("cpumap", SysfsReader::mask))
        .orElseGet(() -> node.numbered("cpu"));
  }

  private Optional<CpuPlace> place(int cpu, @Nullable Integer numa) {
    Folder topology = cpuFolder.at("cpu" + cpu + "/topology");
    return number(topology, "physical_package_id")
        .flatMap(socket ->
            number(topology, "core_id")
                .map(core -> new CpuPlace(numa == null ? socket : numa, socket, core)));
  }

  /** Some kernels give -1 for a number that they do not know, which the CRD would refuse. */
  private static Optional<Integer> number(Folder folder, String name) {
    return folder.read(name, text -> Math.max(0, Integer.parseInt(text)));
  }

  private static List<Integer> distances(Folder node, IdSet nodeIds) {
    List<Integer> row =
        node.read("distance", text -> Stream.of(text.split("\\s+")).map(Integer::valueOf).toList())
            .orElse(List.of());
    if (row.size() == nodeIds.size()) {
      return row;
    }
    // Then it has columns for offline nodes too.
    return nodeIds.stream().allMatch(id -> id < row.size())
        ? nodeIds.stream().mapToObj(row::get).toList()
        : List.of();
  }

  private static Map<String, Long> memory(Folder node) {
    Map<String, Long> amounts = new TreeMap<>();
    node.read("meminfo", SysfsReader::totalBytes).ifPresent(bytes -> amounts.put("memory", bytes));
    Folder pools = node.at("hugepages");
    for (String name : pools.names()) {
      Matcher size = PAGE_SIZE.matcher(name);
      long pages =
          size.matches() ? pools.read(name + "/nr_hugepages", Long::valueOf).orElse(0L) : 0;
      if (pages > 0) {
        long bytes = Long.parseLong(size.group(1)) * 1024;
        amounts.put("hugepages-" + Quantities.format("memory", bytes), pages * bytes);
      }
    }
    return amounts;
  }

  private static long totalBytes(String meminfo) {
    Matcher total = TOTAL.matcher(meminfo);
    if (!total.find()) {
      throw new IllegalArgumentException("it has no MemTotal");
    }
    return Long.parseLong(total.group(1)) * 1024;
  }
}
