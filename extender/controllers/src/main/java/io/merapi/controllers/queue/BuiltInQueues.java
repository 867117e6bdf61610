package io.merapi.controllers.queue;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.scheduling.QueueSpec;
import io.merapi.kube.Watch;
import io.merapi.kube.Watches;
import io.merapi.kube.WorkQueue;
import java.util.Map;

/** Creates the queues {@code root} and {@code default} whenever they are missing. */
public final class BuiltInQueues implements AutoCloseable {
  private static final Map<String, QueueSpec> SPECS =
      Map.of(
          Queue.ROOT, QueueSpec.unlimited(/* parent= */ null, /* reclaimable= */ false),
          Queue.DEFAULT, QueueSpec.unlimited(Queue.ROOT, /* reclaimable= */ true));

  private final KubernetesClient client;
  private final Watch<Queue> queues;
  private final WorkQueue<String> work;

  public BuiltInQueues(KubernetesClient client, Watches watches) {
    this.client = client;
    queues = watches.of(Queue.class);
    work = new WorkQueue<>("built-in-queues", this::ensure);
    queues.listen((before, after) -> {
      if (before != null && after == null && SPECS.containsKey(Watch.key(before))) {
        work.add(Watch.key(before));
      }
    });
  }

  public void start() {
    work.add(Queue.ROOT);
    work.add(Queue.DEFAULT);
    work.start(1);
  }

  @Override
  public void close() {
    work.close();
  }

  private void ensure(String name) {
    if (queues.get(name).isPresent()) {
      return;
    }
    Queue queue = new Queue();
    queue.getMetadata().setName(name);
    queue.setSpec(requireNonNull(SPECS.get(name)));
    client.resource(queue).create();
  }
}
