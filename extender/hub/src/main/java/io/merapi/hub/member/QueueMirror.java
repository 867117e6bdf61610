package io.merapi.hub.member;

import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.hub.HubNames;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.scheduling.QueueAccess;
import io.merapi.api.scheduling.QueueSpec;
import io.merapi.kube.MergePatch;
import io.merapi.kube.Requests;
import io.merapi.kube.Watch;
import io.merapi.kube.Watches;
import io.merapi.kube.WorkQueue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Gives each member the hub's leaf queues that it lacks, with no limits of their own. A queue that
 * the member's administrator has made is left alone.
 */
final class QueueMirror {
  private static final int WORKERS = 32;
  private static final List<String> ANNOTATIONS =
      List.of(
          QueueAccess.NAMESPACES,
          QueueAccess.PRIORITY_CLASSES,
          Names.PLACEMENT,
          Names.PREEMPT_WITHIN);

  private final Watch<Queue> queues;
  private final String hubId;
  private final Map<String, Member> members;
  private final WorkQueue<String> work = new WorkQueue<>("member-queues", this::mirror);

  QueueMirror(Watches watches, String hubId, Map<String, Member> members) {
    this.hubId = hubId;
    this.members = members;
    queues = watches.of(Queue.class);
    queues.listen((before, after) -> {
      if (before == null
          || after == null
          || !before.getSpec().equals(after.getSpec())
          || !Metadata.annotations(before).equals(Metadata.annotations(after))) {
        members.keySet().forEach(work::add);
      }
    });
  }

  void start() {
    work.start(WORKERS);
  }

  void review(String member) {
    work.add(member);
  }

  private void mirror(String name) {
    Copies copies = Optional.ofNullable(members.get(name)).flatMap(Member::copies).orElse(null);
    if (copies == null) {
      return;
    }
    Map<String, Queue> wanted = new TreeMap<>();
    queues.list().forEach(queue -> wanted.put(Watch.key(queue), imageOf(queue)));
    queues
        .list()
        .forEach(queue ->
            wanted.remove(Objects.requireNonNullElse(queue.getSpec().parent(), Queue.ROOT)));
    wanted.keySet().removeAll(List.of(Queue.ROOT, Queue.DEFAULT));
    List<Runnable> writes = new ArrayList<>();
    for (Queue present : copies.queues()) {
      Queue image = wanted.remove(Watch.key(present));
      if (hubId.equals(Metadata.labels(present).get(HubNames.HUB))) {
        writes.add(() -> align(copies.client(), present, image));
      }
    }
    wanted.values().forEach(image -> writes.add(() -> Requests.create(copies.client(), image)));
    doAll(writes);
  }

  /** One that is refused must not keep the others from the member. */
  private static void doAll(List<Runnable> writes) {
    KubernetesClientException last = null;
    for (Runnable write : writes) {
      try {
        write.run();
      } catch (KubernetesClientException failure) {
        last = failure;
      }
    }
    if (last != null) {
      throw last;
    }
  }

  private static void align(KubernetesClient client, Queue present, @Nullable Queue image) {
    if (image == null) {
      client.resource(present).lockResourceVersion().delete();
      return;
    }
    MergePatch<Queue> patch =
        MergePatch.of(present)
            .change(specOf(present), image.getSpec(), "spec")
            .annotate(ANNOTATIONS, Metadata.annotations(image));
    if (!patch.isEmpty()) {
      patch.apply(client);
    }
  }

  private Queue imageOf(Queue queue) {
    Map<String, String> annotations = new HashMap<>(Metadata.annotations(queue));
    annotations.keySet().retainAll(ANNOTATIONS);
    Queue image = new Queue();
    image.setMetadata(
        new ObjectMetaBuilder()
            .withName(Watch.key(queue))
            .addToLabels(HubNames.HUB, hubId)
            .withAnnotations(annotations)
            .build());
    image.setSpec(specOf(queue));
    return image;
  }

  /** Only what is mirrored, so that the member's administrator may add limits or a parent. */
  private static QueueSpec specOf(Queue queue) {
    QueueSpec spec = queue.getSpec();
    return new QueueSpec(
        spec.weight(),
        Map.of(),
        Map.of(),
        null,
        !Boolean.FALSE.equals(spec.reclaimable()),
        spec.priority(),
        null,
        spec.affinity(),
        QueueSpec.DequeueStrategy.TRAVERSE,
        List.of(),
        null);
  }
}
