package io.merapi.engine.share;

import io.merapi.engine.queue.Queue;
import io.merapi.engine.resource.ResourceIndex;
import io.merapi.engine.resource.Tally;
import java.util.stream.IntStream;

/** What the queues have to share: the cluster, less what other schedulers' pods hold. */
final class Pie {
  private final ResourceIndex resources;
  private final Tally size = new Tally();

  Pie(ResourceIndex resources, Tally clusterSize, Tally clusterFree, Queue root) {
    this.resources = resources;
    for (int resource = 0; resource < resources.size(); resource++) {
      size.add(
          resource,
          Math.min(
              clusterSize.get(resource),
              clusterFree.get(resource) + root.allocated().total().get(resource)));
    }
  }

  IntStream resources() {
    return IntStream.range(0, resources.size());
  }

  long size(int resource) {
    return size.get(resource);
  }

  /** The largest fraction of any one resource. */
  double dominantShare(Holding holding) {
    double share = 0;
    for (int resource = 0; resource < resources.size(); resource++) {
      if (size(resource) > 0) {
        share = Math.max(share, holding.of(resource) / size(resource));
      }
    }
    return share;
  }
}
