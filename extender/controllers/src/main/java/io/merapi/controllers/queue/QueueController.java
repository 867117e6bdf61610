package io.merapi.controllers.queue;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.Queue;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.Failures;
import io.merapi.kube.Watch;
import io.merapi.kube.Watches;
import io.merapi.kube.WorkQueue;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each queue's state, counts, holdings and faults up to date. What the scheduler knows comes
 * through {@link #show}, so that the status has one writer and one write carries it all.
 */
public final class QueueController implements AutoCloseable {
  private static final int WORKERS = 4;

  /** Figures wait so long, so that all that changes meanwhile is one write. States do not wait. */
  private static final Duration PACE = Duration.ofSeconds(1);

  /** The key that looks for queues in the wrong state. No queue can have this name. */
  private static final String TREE = "the queue tree";

  private final Watch<Queue> queues;
  private final GroupCounts counts = new GroupCounts();
  private final QueueStates states;
  private final QueueWriter writer;
  private final QueueCommands commands;
  private final Map<String, Report> reports = new ConcurrentHashMap<>();
  private final WorkQueue<String> work = new WorkQueue<>("queue-status", this::handle);

  /**
   * What the scheduler knows of a queue.
   *
   * @param allocated quantities by resource name
   */
  public record Report(Map<String, String> allocated, List<String> faults) {}

  public QueueController(KubernetesClient client, Watches watches, EventRecorder events) {
    queues = watches.of(Queue.class);
    states = new QueueStates(queues::get, counts::hasGroups);
    writer = new QueueWriter(client, events, counts);
    commands = new QueueCommands(client, watches, events, counts, writer);
    queues.listen(this::queueChanged);
    watches.of(PodGroup.class).listen(this::count);
  }

  /** Takes a change as a watch gives it. A hub has groups that are not stored. */
  public void count(@Nullable PodGroup before, @Nullable PodGroup after) {
    counts.change(before, after).forEach(name -> work.addAfter(name, PACE));
  }

  public void start() {
    work.start(WORKERS);
    commands.start();
  }

  /** Never blocks. Until a queue's first report, its holdings and faults stay as they are. */
  public void show(String queue, Report report) {
    reports.put(queue, report);
    work.addAfter(queue, PACE);
  }

  @Override
  public void close() {
    commands.close();
    work.close();
  }

  private void queueChanged(@Nullable Queue before, @Nullable Queue after) {
    work.addAfter(Watch.key(requireNonNullElse(after, before)), PACE);
    if (before == null
        || after == null
        || !Standing.of(before).equals(Standing.of(after))
        || !Objects.equals(before.getSpec().parent(), after.getSpec().parent())) {
      work.add(TREE);
    }
  }

  private void handle(String key) {
    if (key.equals(TREE)) {
      queues.list().stream()
          .filter(queue -> !states.settled(queue).equals(Standing.of(queue)))
          .forEach(queue -> work.add(Watch.key(queue)));
      return;
    }
    Report report = reports.get(key);
    queues
        .get(key)
        .ifPresentOrElse(queue -> update(queue, report), () -> reports.remove(key, report));
  }

  private void update(Queue queue, @Nullable Report report) {
    Standing standing = states.settled(queue);
    try {
      if (report == null) {
        writer.write(queue, standing, queue.getStatus().allocated());
      } else {
        writer.writeFaults(writer.write(queue, standing, report.allocated()), report.faults());
      }
    } catch (KubernetesClientException failure) {
      if (!Failures.isGone(failure)) {
        throw failure;
      }
    }
  }
}
