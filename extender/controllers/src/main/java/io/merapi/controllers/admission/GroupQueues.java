package io.merapi.controllers.admission;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.Lane;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.PodGroupStatus;
import io.merapi.api.scheduling.Queue;
import io.merapi.kube.Watch;
import io.merapi.kube.Watches;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The queue of each PodGroup. They are many, so they are watched only once a queue names a lane.
 */
final class GroupQueues {
  private final AtomicBoolean isWanted = new AtomicBoolean();
  private final Watch<PodGroup> groups;

  GroupQueues(KubernetesClient client, Watch<Queue> queues) {
    Watches watches = new Watches(client);
    groups = watches.trimmed(PodGroup.class, GroupQueues::trim);
    queues.listen((_, queue) -> {
      if (queue != null && Lane.wishedBy(queue).isPresent() && !isWanted.getAndSet(true)) {
        Thread.startVirtualThread(watches::start);
      }
    });
  }

  Optional<String> of(String namespace, String group) {
    return groups.get(namespace, group).map(found -> found.getSpec().queue());
  }

  private static void trim(PodGroup group) {
    group.getMetadata().setAnnotations(Map.of());
    group.getMetadata().setOwnerReferences(List.of());
    group.setStatus(new PodGroupStatus(null, 0, 0, 0, List.of()));
  }
}
