package io.merapi.engine.spec;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a node's kubelet had given out at some recent time. Units are counted for each of the
 * layout's pools, in their order.
 *
 * @param unowned the units that are taken, by nobody that the report names
 * @param cards the set of NUMA nodes of each GPU, by its UUID
 */
public record NumaReport(
    NumaLayout layout,
    List<Holding> holdings,
    List<Integer> unowned,
    Naming naming,
    Map<String, Integer> cards) {

  /** How a report names the pods that hold something. */
  public enum Naming {
    NOT_AT_ALL,
    /** By name, or by a uid that only the kubelet may know. */
    LOOSELY,
    /** By a uid that the API server has had, if by any. */
    EXACTLY
  }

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
