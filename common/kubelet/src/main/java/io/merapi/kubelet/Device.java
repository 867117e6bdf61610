package io.merapi.kubelet;

import java.util.List;

/**
 * One unit of a resource, as the kubelet counts it.
 *
 * @param numa the NUMA nodes by which its topology manager aligns it, or none
 */
public record Device(String id, boolean healthy, List<Integer> numa) {
  public Device(String id, boolean healthy) {
    this(id, healthy, List.of());
  }
}
