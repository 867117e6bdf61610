package io.merapi.translate;

import io.merapi.api.Quantities;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.scheduling.QueueStatus;
import io.merapi.engine.spec.NodeGroups;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.spec.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Describes a queue to the engine. */
final class Queues {
  private Queues() {}

  static QueueSpec describe(Queue queue) {

    QueueStatus.State state = queue.getStatus().state();
    boolean closed = state == QueueStatus.State.CLOSING || state == QueueStatus.State.CLOSED;
    try {
      Map<String, Long> limits = new HashMap<>(Quantities.amounts(queue.getSpec().capability()));
      // Volcano reads a zero for these two, and for no others, as no limit.
      limits.remove(Resources.CPU, 0L);
      limits.remove("memory", 0L);
      return specOf(queue, new Resources(limits), closed ? "is closed" : null);
    } catch (IllegalArgumentException unreadable) {
      return specOf(
          queue,
          Resources.NONE,
          "has a capability that cannot be read: " + unreadable.getMessage());
    }
  }

  private static QueueSpec specOf(Queue queue, Resources capability, @Nullable String obstacle) {
    return new QueueSpec(
        queue.getMetadata().getName(),
        0,
        null,
        List.of(),
        queue.getSpec().weight(),
        0,
        capability,
        Resources.NONE,
        Resources.NONE,
        NodeGroups.NONE,
        QueueSpec.Conduct.DEFAULT,
        obstacle);
  }
}
