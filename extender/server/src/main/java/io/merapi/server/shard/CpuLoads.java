package io.merapi.server.shard;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.merapi.api.PodPhases;
import io.merapi.api.PodRequests;
import io.merapi.api.Quantities;
import io.merapi.api.schema.Absent;
import io.merapi.engine.spec.Resources;
import io.merapi.translate.Pods;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The CPU that the pods of each node request. An amount that cannot be read counts as none. */
final class CpuLoads {
  private final Map<String, Long> requested = new ConcurrentHashMap<>();

  /** Returns whether any node's has changed. */
  boolean note(@Nullable Pod before, @Nullable Pod after) {
    Pod pod = after == null ? before : after;
    String node = pod == null ? null : Pods.nodeOf(pod);
    long change = node == null ? 0 : heldBy(after) - heldBy(before);
    if (node != null && change != 0) {
      requested.merge(node, change, (sum, more) -> sum + more == 0 ? null : sum + more);
    }
    return change != 0;
  }

  /** At most 100, so that no node is too full for every shard. */
  int percentOf(Node node) {
    long capacity = capacityOf(node);
    long load = requested.getOrDefault(node.getMetadata().getName(), 0L);
    return capacity <= 0 ? 0 : Math.clamp(Math.round(100.0 * load / capacity), 0, 100);
  }

  static long capacityOf(Node node) {
    Quantity cpu =
        Absent.asEmpty(node.getStatus() == null ? null : node.getStatus().getCapacity())
            .get(Resources.CPU);
    try {
      return cpu == null ? 0 : Quantities.amount(Resources.CPU, cpu);
    } catch (IllegalArgumentException _) {
      return 0;
    }
  }

  private static long heldBy(@Nullable Pod pod) {
    if (pod == null || Pods.nodeOf(pod) == null || PodPhases.hasEnded(pod)) {
      return 0;
    }
    try {
      return PodRequests.of(pod).getOrDefault(Resources.CPU, 0L);
    } catch (IllegalArgumentException _) {
      return 0;
    }
  }
}
