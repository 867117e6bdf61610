package io.merapi.controllers.queue;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.Metadata;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.scheduling.QueueStatus;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.MergePatch;
import io.merapi.kube.Watch;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes what differs, and returns the queue as it then is. A write to a queue that has changed
 * since it was read fails with a conflict, so a stale view never undoes a Command.
 */
final class QueueWriter {
  private static final int MAX_FAULTS_LENGTH = 4096;

  private final KubernetesClient client;
  private final EventRecorder events;
  private final GroupCounts counts;

  QueueWriter(KubernetesClient client, EventRecorder events, GroupCounts counts) {
    this.client = client;
    this.events = events;
    this.counts = counts;
  }

  /**
   * The annotation is set before the queue closes and cleared after it opens. A crash between the
   * two writes would otherwise leave a child looking as if it had been closed in its own right.
   */
  Queue write(Queue queue, Standing standing, Map<String, String> allocated) {
    return standing.isClosed()
        ? writeStatus(mark(queue, standing), standing, allocated)
        : mark(writeStatus(queue, standing, allocated), standing);
  }

  void writeFaults(Queue queue, List<String> faults) {
    String text = String.join("; ", faults);
    if (text.length() > MAX_FAULTS_LENGTH) {
      // A cut through a surrogate pair would be stored as other text, and so be written for ever.
      text = text.substring(0, text.offsetByCodePoints(MAX_FAULTS_LENGTH, -1)) + "...";
    }
    if (text.equals(Metadata.annotation(queue, Queue.FAULTS).orElse(""))) {
      return;
    }
    annotate(queue, Queue.FAULTS, faults.isEmpty() ? null : text);
    if (!faults.isEmpty()) {
      events.warning(queue, "InconsistentQueue", text);
    }
  }

  private Queue writeStatus(Queue queue, Standing standing, Map<String, String> allocated) {
    QueueStatus old = queue.getStatus();
    QueueStatus next =
        counts.fillIn(
            Watch.key(queue),
            new QueueStatus(standing.state(), allocated, 0, 0, 0, 0, 0, old.reservation()));
    return next.equals(old)
        ? queue
        : MergePatch.of(queue).ifUnchanged().change(old, next, "status").applyToStatus(client);
  }

  private Queue mark(Queue queue, Standing standing) {
    return Standing.of(queue).byParent() == standing.byParent()
        ? queue
        : annotate(queue, Queue.CLOSED_BY_PARENT, Boolean.toString(standing.byParent()));
  }

  private Queue annotate(Queue queue, String name, @Nullable String value) {
    return MergePatch.of(queue)
        .ifUnchanged()
        .set(value, "metadata", "annotations", name)
        .apply(client);
  }
}
