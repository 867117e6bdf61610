package io.merapi.sandbox.cluster;

import static io.merapi.sandbox.cluster.ClusterObjects.GPU_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.queue;
import static io.merapi.sandbox.cluster.ClusterObjects.rack;
import static io.merapi.sandbox.cluster.ClusterObjects.spine;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.List;

/** What a sandbox holds unless it is empty: 128 GPUs in four racks, and two queues. */
public final class ExampleCluster {
  static final List<String> RACKS = List.of("rack-a", "rack-b", "rack-c", "rack-d");
  static final int NODES_IN_A_RACK = 4;
  public static final int NODES = RACKS.size() * NODES_IN_A_RACK;

  private ExampleCluster() {}

  public static List<HasMetadata> objects() {
    List<HasMetadata> objects = new ArrayList<>();
    RACKS.forEach(name -> objects.addAll(rack(name, NODES_IN_A_RACK, GPU_NODE)));
    objects.add(spine("spine-1", "rack-a", "rack-b"));
    objects.add(spine("spine-2", "rack-c", "rack-d"));
    objects.add(queue("production", 2, ""));
    objects.add(queue("research", 1, ""));
    return objects;
  }
}
