package io.merapi.engine.spec;

import java.util.List;
import java.util.Map;

/**
 * A machine and its kubelet's settings. Like nodes have equal layouts. A set of NUMA nodes is a bit
 * mask, in which they are numbered without gaps, in the order of their IDs.
 *
 * @param podScope whether a pod is aligned as a whole, and not container by container
 * @param pools none for CPUs unless the CPU manager is static
 * @param distances between NUMA nodes, or empty unless the kubelet prefers the closest
 * @param strays by resource, how many unhealthy devices there are whose NUMA node is not known
 */
public record NumaLayout(
    Alignment alignment,
    boolean podScope,
    List<Pool> pools,
    Cores cores,
    List<List<Integer>> distances,
    Map<String, Integer> strays) {

  /** Every set of them is looked at, as it is by the kubelet, whose own limit is 8 by default. */
  public static final int MOST_NUMA_NODES = 16;

  /** The policies of the topology manager. */
  public enum Alignment {
    NONE("none"),
    BEST_EFFORT("best-effort"),
    RESTRICTED("restricted"),
    SINGLE_NUMA_NODE("single-numa-node");

    private final String policy;

    Alignment(String policy) {
      this.policy = policy;
    }

    /** The kubelet's name for it. */
    public String policy() {
      return policy;
    }

    public boolean refuses() {
      return this == RESTRICTED || this == SINGLE_NUMA_NODE;
    }
  }

  /**
   * CPUs or devices that the kubelet cannot tell apart.
   *
   * @param numaNodes the set that they belong to, which is empty if their plugin names none
   * @param size how many there are
   * @param usable how many of them are neither reserved nor unhealthy
   */
  public record Pool(String resource, int numaNodes, int size, int usable) {}

  /**
   * How exclusive CPUs are given out.
   *
   * @param threads of one core
   * @param onlyWhole whether a container that asks for part of a core is refused
   * @param packed whether they are taken core by core, as they are by default
   */
  public record Cores(int threads, boolean onlyWhole, boolean packed) {}

  public boolean hasExclusiveCpus() {
    return pools.stream().anyMatch(pool -> pool.resource().equals(Resources.CPU));
  }
}
