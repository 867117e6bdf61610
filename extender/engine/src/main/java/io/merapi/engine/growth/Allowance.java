package io.merapi.engine.growth;

import io.merapi.engine.cluster.Cluster;
import io.merapi.engine.placement.Batch;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.ResourceIndex;
import io.merapi.engine.resource.Tally;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.spec.Resources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the queues' limits leave for pods to be shown, beside those that run or are planned. */
final class Allowance {
  /** A queue's capability or, with a node group, its limit there. */
  private record Limit(Queue queue, @Nullable String nodeGroup) {}

  private record Charge(Limit limit, Amounts request, int count) {}

  private final ResourceIndex resources;
  private final Destinations destinations;
  private final Map<Limit, Tally> taken = new HashMap<>();
  private final Map<Queue, Amounts> kept = new HashMap<>();

  Allowance(Cluster cluster) {
    this.resources = cluster.resources();
    this.destinations = new Destinations(cluster.nodes());
  }

  /** Takes room for all of these pods, or for none. */
  boolean takeAll(Queue queue, List<Batch> batches) {
    List<Charge> charges = new ArrayList<>();
    for (Batch batch : batches) {
      if (take(queue, batch, charges) < batch.size()) {
        charges.forEach(charge -> takenOf(charge.limit()).add(charge.request(), -charge.count()));
        return false;
      }
    }
    return true;
  }

  /** Takes room for as many of these pods as it can, and returns their number. */
  int takeSome(Queue queue, Batch batch) {
    return take(queue, batch, new ArrayList<>());
  }

  /** Keeps this much of the capabilities from whoever comes later, even if less is left. */
  void keep(Queue leaf, Amounts amounts) {
    leaf.lineage().forEach(queue -> kept.merge(queue, amounts, (old, more) -> old.plus(more, 1)));
  }

  /** Whether pods have started, or limits have fallen, so that what was taken no longer fits. */
  boolean isOverdrawn() {
    for (Map.Entry<Limit, Tally> entry : taken.entrySet()) {
      for (int resource = 0; resource < resources.size(); resource++) {
        long amount = entry.getValue().get(resource);
        if (amount > 0 && amount > headroom(entry.getKey(), resource)) {
          return true;
        }
      }
    }
    return false;
  }

  private int take(Queue queue, Batch batch, List<Charge> charges) {
    Amounts request = batch.sample().request();
    int left = batch.size();
    for (Destinations.Destination destination : destinations.of(queue, batch.sample().shape())) {
      List<Limit> limits = limitsOf(queue, destination);
      int count = left;
      for (Limit limit : limits) {
        count = (int) Math.min(count, roomFor(request, limit, queue));
      }
      for (Limit limit : limits) {
        takenOf(limit).add(request, count);
        charges.add(new Charge(limit, request, count));
      }
      left -= count;
    }
    return batch.size() - left;
  }

  private static List<Limit> limitsOf(Queue leaf, Destinations.Destination destination) {
    List<Limit> limits = new ArrayList<>();
    for (Queue queue : leaf.lineage()) {
      limits.add(new Limit(queue, null));
      if (destination.limitedGroup() != null) {
        limits.add(new Limit(queue, destination.limitedGroup()));
      }
    }
    return limits;
  }

  private long roomFor(Amounts request, Limit limit, Queue leaf) {
    long room = Long.MAX_VALUE;
    for (int resource = 0; resource < request.size(); resource++) {
      if (request.get(resource) > 0) {
        long left = Math.max(0, headroom(limit, resource) - takenOf(limit).get(resource));
        if (limit.nodeGroup() == null && limit.queue().limit(resource) < Long.MAX_VALUE) {
          left = Math.max(0, left - kept.getOrDefault(limit.queue(), Amounts.NONE).get(resource));
          left = Math.max(0, left - owedToOthers(limit.queue(), leaf, resource));
        }
        room = Math.min(room, left / request.get(resource));
      }
    }
    return room;
  }

  /** What the guarantees below a queue keep back from this leaf, unless it is used or shown. */
  private long owedToOthers(Queue above, Queue leaf, int resource) {
    long owed = 0;
    for (Queue child : above.children()) {
      long below = owedToOthers(child, leaf, resource);
      long unlent = child.guarantee().unlent(resource);
      if (unlent > 0 && !leaf.lineage().contains(child)) {
        Tally shown = taken.getOrDefault(new Limit(child, null), new Tally());
        below =
            Math.max(below, unlent - child.allocated().total().get(resource) - shown.get(resource));
      }
      owed += below;
    }
    return owed;
  }

  private long headroom(Limit limit, int resource) {
    Queue queue = limit.queue();
    String group = limit.nodeGroup();
    if (group == null) {
      return queue.headroom(resource);
    }
    QueueSpec spec = queue.spec();
    Resources amounts = spec == null ? null : spec.nodeGroups().limits().get(group);
    Long most = amounts == null ? null : amounts.amounts().get(resources.nameOf(resource));
    return most == null
        ? Long.MAX_VALUE
        : Math.max(0, most) - queue.allocated().heldIn(group, resource);
  }

  private Tally takenOf(Limit limit) {
    return taken.computeIfAbsent(limit, _ -> new Tally());
  }
}
