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
  private ExampleCluster() {}

  public static List<HasMetadata> objects() {
    List<HasMetadata> objects = new ArrayList<>();
    for (String name : List.of("rack-a", "rack-b", "rack-c", "rack-d")) {
      objects.addAll(rack(name, 4, GPU_NODE));
    }
    objects.add(spine("spine-1", "rack-a", "rack-b"));
    objects.add(spine("spine-2", "rack-c", "rack-d"));
    objects.add(queue("production", 2, ""));
    objects.add(queue("research", 1, ""));
    return objects;
  }
}
