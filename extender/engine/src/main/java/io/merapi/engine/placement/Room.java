package io.merapi.engine.placement;

import io.merapi.engine.cluster.Census;
import io.merapi.engine.cluster.FitRule;
import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Counts how many like pods some nodes could take, without placing any. */
public final class Room {
  private Room() {}

  /**
   * Never too low, and exact unless affinity, spread, several anti-affinity terms or several
   * containers with cards apply.
   */
  public static long in(Collection<Node> nodes, Pod pod) {
    // Pods that avoid each other take one place for each value of the label.
    Census exclusive =
        pod.shape().antiAffinity().stream()
            .filter(pod.countedIn()::contains)
            .findFirst()
            .orElse(null);
    Set<String> takenValues = new HashSet<>();
    long room = 0;
    for (Node node : nodes) {
      if (FitRule.mightFit(pod, node)) {
        String value = exclusive == null ? null : node.label(exclusive.topologyKey());
        if (value != null) {
          room += takenValues.add(value) ? 1 : 0;
        } else {
          room += on(node, pod);
        }
      }
    }
    return room;
  }

  /** How many times over the nodes could hold the batch that they hold least of. */
  static double copiesOf(List<Batch> batches, Collection<Node> nodes) {
    double copies = Double.POSITIVE_INFINITY;
    for (Batch batch : batches) {
      copies = Math.min(copies, (double) in(nodes, batch.sample()) / batch.size());
    }
    return copies;
  }

  private static int on(Node node, Pod pod) {
    int room = pod.shape().spec().hostPorts().isEmpty() ? node.roomFor(pod.request()) : 1;
    room = pod.cardWish().isEmpty() ? room : Math.min(room, node.searchCardsFor(pod).room());
    return node.numa().roomFor(pod.numaWish(), node.devices().roomFor(pod.claimWish(), room));
  }
}
