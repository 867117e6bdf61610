package io.merapi.engine.queue;

import io.merapi.engine.resource.ResourceIndex;
import io.merapi.engine.resource.Tally;
import io.merapi.engine.spec.QueueSpec;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Every queue. All are children of the root. */
public final class Queues {
  private final ResourceIndex resources;
  private final Tally clusterSize;
  private final Queue root = new Queue(QueueSpec.ROOT, null);
  private final Map<String, Queue> byName = new TreeMap<>(Map.of(QueueSpec.ROOT, root));

  public Queues(ResourceIndex resources, Tally clusterSize) {
    this.resources = resources;
    this.clusterSize = clusterSize;
  }

  public Queue root() {
    return root;
  }

  public Collection<Queue> all() {
    return Collections.unmodifiableCollection(byName.values());
  }

  /** Adds or changes a queue; with no spec, removes it. Returns whether that changed anything. */
  public boolean describe(String name, @Nullable QueueSpec spec) {
    Queue queue = obtain(name);
    boolean changed = !Objects.equals(queue.spec(), spec);
    queue.describe(spec, resources);
    forgetIfUnused(queue);
    return changed;
  }

  /** The queue of this name, which is kept until the gang leaves it. */
  public Queue join(String name) {
    Queue queue = obtain(name);
    queue.countGangs(1);
    return queue;
  }

  public void leave(Queue queue) {
    queue.countGangs(-1);
    forgetIfUnused(queue);
  }

  /**
   * The largest fraction of any one resource of the cluster that the queue holds, over its weight.
   * It orders queues and never caps one, so idle capacity is lent.
   */
  public double weightedShare(Queue queue) {
    QueueSpec spec = queue.spec();
    return dominantShare(queue.allocated().total())
        / (spec == null ? 1 : Math.max(1, spec.weight()));
  }

  private double dominantShare(Tally held) {
    double share = 0;
    for (int resource = 0; resource < resources.size(); resource++) {
      long size = clusterSize.get(resource);
      if (size > 0) {
        share = Math.max(share, (double) held.get(resource) / size);
      }
    }
    return share;
  }

  private Queue obtain(String name) {
    return byName.computeIfAbsent(name, _ -> new Queue(name, root));
  }

  private void forgetIfUnused(Queue queue) {
    if (queue.isUnused()) {
      byName.remove(queue.name());
    }
  }
}
