package io.merapi.engine.queue;

import io.merapi.engine.resource.ResourceIndex;
import io.merapi.engine.spec.QueueSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Grants the guarantees in one resource, as far as the cluster and the queues above allow. */
final class Grants {
  private final ResourceIndex resources;
  private final int resource;
  private final long clusterSize;
  private final Map<Queue, Long> grantedBelow = new HashMap<>();

  Grants(ResourceIndex resources, int resource, long clusterSize) {
    this.resources = resources;
    this.resource = resource;
    this.clusterSize = clusterSize;
  }

  /** Call for the oldest first, so that a mistake in a new queue takes nothing from the others. */
  void grant(Queue queue) {
    long asked = askedBy(queue);
    if (asked == 0) {
      return;
    }
    long granted = Math.clamp(roomFor(queue), 0, asked);
    List<Queue> lineage = queue.lineage();
    long[] before = lineage.stream().mapToLong(this::claimOf).toArray();
    queue.guarantee().grant(resource, granted, granted == asked);
    for (int level = 1; level < lineage.size(); level++) {
      grantedBelow.merge(
          lineage.get(level), claimOf(lineage.get(level - 1)) - before[level - 1], Long::sum);
    }
    if (granted < asked) {
      queue
          .faults()
          .add(
              "its guarantee of %s %s is capped at %s, which is all that the cluster, the queues above it, its capability and older guarantees leave"
                  .formatted(
                      resources.format(resource, asked),
                      resources.nameOf(resource),
                      resources.format(resource, granted)));
    }
  }

  private long askedBy(Queue queue) {
    QueueSpec spec = queue.spec();
    return spec == null || queue.parent() == null
        ? 0
        : Math.max(0, spec.guarantee().amounts().getOrDefault(resources.nameOf(resource), 0L));
  }

  private long claimOf(Queue queue) {
    return Math.max(queue.guarantee().granted(resource), grantedBelow.getOrDefault(queue, 0L));
  }

  private long roomFor(Queue queue) {
    Queue parent = queue.parent();
    if (parent == null) {
      return Math.min(clusterSize, queue.limit(resource));
    }
    long inParent =
        askedBy(parent) == 0 ? roomFor(parent) : Math.min(askedBy(parent), roomFor(parent));
    long ofSiblings = grantedBelow.getOrDefault(parent, 0L) - claimOf(queue);
    return Math.min(queue.limit(resource), inParent - ofSiblings);
  }
}
