package io.merapi.translate;

import io.merapi.api.Metadata;
import io.merapi.api.Quantities;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.scheduling.QueueSpec.DequeueStrategy;
import io.merapi.api.scheduling.QueueStatus;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.spec.Resources;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Describes a queue to the engine. */
final class Queues {
  private static final List<String> UNSUPPORTED_ANNOTATIONS =
      List.of(
          "volcano.sh/hierarchy",
          "volcano.sh/hierarchy-weights",
          "volcano.sh/nodegroup-resource-limits");

  private Queues() {}

  static QueueSpec describe(Queue queue) {
    String name = queue.getMetadata().getName();
    QueueStatus.State state = queue.getStatus().state();
    boolean closed = state == QueueStatus.State.CLOSING || state == QueueStatus.State.CLOSED;
    try {
      Resources capability = new Resources(Quantities.amounts(queue.getSpec().capability()));
      return new QueueSpec(name, queue.getSpec().weight(), capability, closed ? "is closed" : null);
    } catch (IllegalArgumentException unreadable) {
      return new QueueSpec(
          name,
          queue.getSpec().weight(),
          Resources.NONE,
          "has a capability that cannot be read: " + unreadable.getMessage());
    }
  }

  /** What the queue asks for in vain. */
  static List<String> ignoredIn(Queue queue) {
    var spec = queue.getSpec();
    Map<String, Boolean> isSet = new TreeMap<>();
    isSet.put("spec.affinity", spec.affinity() != null);
    isSet.put("spec.dequeueStrategy", spec.dequeueStrategy() == DequeueStrategy.FIFO);
    isSet.put("spec.deserved", !spec.deserved().isEmpty());
    isSet.put("spec.extendClusters", !spec.extendClusters().isEmpty());
    isSet.put("spec.guarantee", spec.guarantee() != null && !spec.guarantee().resource().isEmpty());
    isSet.put("spec.parent", spec.parent() != null && !spec.parent().equals(Queue.ROOT));
    isSet.put("spec.priority", spec.priority() != 0);
    isSet.put("spec.type", spec.type() != null);
    UNSUPPORTED_ANNOTATIONS.forEach(
        name -> isSet.put(name, Metadata.annotation(queue, name).isPresent()));
    isSet.values().removeIf(set -> !set);
    return isSet.isEmpty()
        ? List.of()
        : List.of("not supported, and without effect: " + String.join(", ", isSet.keySet()));
  }
}
