package io.merapi.translate;

import io.merapi.api.Quantities;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.scheduling.QueueStatus;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.spec.Resources;

/** Describes a queue to the engine. */
final class Queues {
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
}
