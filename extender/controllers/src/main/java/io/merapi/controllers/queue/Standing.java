package io.merapi.controllers.queue;

import io.merapi.api.Metadata;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.scheduling.QueueStatus.State;
import org.jspecify.annotations.Nullable;

/** Whether a queue is open, and if it is not, whether it will reopen with its parent. */
record Standing(@Nullable State state, boolean byParent) {
  static final Standing OPEN = new Standing(State.OPEN, false);

  static Standing of(Queue queue) {
    return new Standing(
        queue.getStatus().state(),
        "true".equals(Metadata.annotations(queue).get(Queue.CLOSED_BY_PARENT)));
  }

  boolean isClosed() {
    return state == State.CLOSING || state == State.CLOSED;
  }
}
