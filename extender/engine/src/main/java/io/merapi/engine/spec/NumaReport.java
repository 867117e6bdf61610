package io.merapi.engine.spec;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a node's kubelet had given out at some recent time. Units are counted for each of the
 * layout's pools, in their order.
 *
 * @param unowned the units that are taken, by nobody that the report names
 * @param namesOwners false if it would not have named a pod that holds something
 * @param cards the set of NUMA nodes of each GPU, by its UUID
 */
public record NumaReport(
    NumaLayout layout,
    List<Holding> holdings,
    List<Integer> unowned,
    boolean namesOwners,
    Map<String, Integer> cards) {

  /**
   * All that one pod holds.
   *
   * @param owner its uid, or else its {@link #nameOf name}, or null if neither is known
   */
  public record Holding(@Nullable String owner, List<Integer> units) {}

  public static String nameOf(String namespace, String name) {
    return namespace + "/" + name;
  }
}
