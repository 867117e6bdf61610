package io.merapi.numa.machine;

import io.merapi.api.numa.IdSet;
import io.merapi.api.numa.NumaDetails.NumaNode;
import io.merapi.api.numa.NumaDetails.PciDevice;
import io.merapi.api.numa.NumatopologySpec.CpuPlace;
import java.util.List;
import java.util.NavigableMap;

/**
 * The hardware of a node.
 *
 * @param cpus those that the kubelet can use: online, and in a NUMA node that is
 * @param strays those that are online, but have no such node or no core
 */
public record Machine(
    NavigableMap<Integer, CpuPlace> cpus, IdSet strays, List<NumaNode> nodes, List<PciDevice> pci) {

  /** Reads {@code sys}, and NVIDIA's part of {@code proc}. */
  public static Machine read(Folder root) {
    return new SysfsReader(root).read();
  }

  public IdSet cpuIds() {
    return IdSet.of(cpus.keySet().stream().mapToInt(Integer::intValue));
  }
}
