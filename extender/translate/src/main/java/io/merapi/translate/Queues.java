package io.merapi.translate;

import io.merapi.api.Quantities;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.scheduling.QueueStatus;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.spec.Resources;
import java.util.HashMap;
import java.util.Map;

/** Describes a queue to the engine. */
final class Queues {
  private Queues() {}

  static QueueSpec describe(Queue queue) {
    String name = queue.getMetadata().getName();
    QueueStatus.State state = queue.getStatus().state();
    boolean closed = state == QueueStatus.State.CLOSING || state == QueueStatus.State.CLOSED;
    try {
      Map<String, Long> limits = new HashMap<>(Quantities.amounts(queue.getSpec().capability()));
      // Volcano reads a zero for these two, and for no others, as no limit.
      limits.remove(Resources.CPU, 0L);
      limits.remove("memory", 0L);
      return new QueueSpec(
          name, queue.getSpec().weight(), new Resources(limits), closed ? "is closed" : null);
    } catch (IllegalArgumentException unreadable) {
      return new QueueSpec(
          name,
          queue.getSpec().weight(),
          Resources.NONE,
          "has a capability that cannot be read: " + unreadable.getMessage());
    }
  }
}
