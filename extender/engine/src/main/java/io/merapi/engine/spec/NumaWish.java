package io.merapi.engine.spec;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a pod asks for that a kubelet may tie to NUMA nodes.
 *
 * @param containers those that ask for any such thing, in the order in which they start
 * @param policy the name of the topology policy that its node must have, or null
 */
public record NumaWish(List<Container> containers, @Nullable String policy) {
  public static final NumaWish NONE = new NumaWish(List.of(), null);

  /**
   * One container.
   *
   * @param amounts devices by resource, and under {@code cpu} the number of exclusive CPUs
   * @param lends whether it ends before the next starts, as a plain init container does
   */
  public record Container(Map<String, Integer> amounts, boolean lends) {
    public int cpus() {
      return amounts.getOrDefault(Resources.CPU, 0);
    }
  }

  public boolean isEmpty() {
    return containers.isEmpty();
  }
}
