package io.merapi.engine.queue;

import io.merapi.engine.resource.Tally;
import java.util.HashMap;
import java.util.Map;

/** The most that each queue could hold if all others were idle. */
public final class Ceilings {
  private final Map<Queue, Tally> byQueue = new HashMap<>();

  public Ceilings(Queue root, Tally clusterSize, int resourceCount) {
    for (int resource = 0; resource < resourceCount; resource++) {
      handDown(root, resource, clusterSize.get(resource));
    }
  }

  public Tally of(Queue queue) {
    return byQueue.computeIfAbsent(queue, _ -> new Tally());
  }

  private void handDown(Queue queue, int resource, long offered) {
    long ceiling = Math.clamp(offered, 0, queue.limit(resource));
    of(queue).add(resource, ceiling);
    long lendable = ceiling - keptBelow(queue, resource);
    for (Queue child : queue.children()) {
      handDown(child, resource, lendable + keptFor(child, resource));
    }
  }

  private static long keptFor(Queue queue, int resource) {
    return Math.max(queue.guarantee().unlent(resource), keptBelow(queue, resource));
  }

  private static long keptBelow(Queue queue, int resource) {
    long kept = 0;
    for (Queue child : queue.children()) {
      kept += keptFor(child, resource);
    }
    return kept;
  }
}
