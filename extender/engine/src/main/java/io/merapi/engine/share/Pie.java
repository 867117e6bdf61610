package io.merapi.engine.share;

import io.merapi.engine.cluster.Cluster;
import io.merapi.engine.cluster.Node;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.resource.ResourceIndex;
import io.merapi.engine.resource.Tally;
import io.merapi.engine.spec.Resources;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What the queues have to share: the cluster, less other schedulers' pods and the free room of sick
 * cards and of nodes out of service.
 */
final class Pie {
  private final ResourceIndex resources;
  private final Queue root;
  private final Tally size = new Tally();

  Pie(Cluster cluster, Tally clusterFree, Queue root, @Nullable Resources shared) {
    this.resources = cluster.resources();
    this.root = root;
    for (int resource = 0; resource < resources.size(); resource++) {
      long usable = clusterFree.get(resource) + root.allocated().total().get(resource);
      for (Node node : cluster.nodes().outOfService()) {
        usable -= Math.max(0, node.free(resource));
      }
      usable -= freeOnSickCards(cluster, resource);
      if (shared != null) {
        usable = shared.of(resources.nameOf(resource));
      }
      size.add(resource, Math.clamp(usable, 0, cluster.nodes().allocatable().get(resource)));
    }
  }

  /** Of these resources, those that the queues together ask for too much of, or else them all. */
  IntStream contestedAmong(IntPredicate candidates) {
    int[] scarce =
        resources()
            .filter(candidates)
            .filter(resource -> root.total().requested().total().get(resource) > size(resource))
            .toArray();
    return scarce.length > 0 ? Arrays.stream(scarce) : resources().filter(candidates);
  }

  /** The resource of which the holding is the largest fraction, or -1 if it is empty. */
  int dominantResource(Holding holding) {
    return resources()
        .filter(resource -> holding.of(resource) > 0)
        .boxed()
        .max(Comparator.comparingDouble(resource -> holding.of(resource) / size(resource)))
        .orElse(-1);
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

  private static long freeOnSickCards(Cluster cluster, int resource) {
    String name = cluster.resources().nameOf(resource);
    return cluster.nodes().withSickCards().stream()
        .filter(node -> !cluster.nodes().outOfService().contains(node))
        .mapToLong(node ->
            Math.max(0, Math.max(0, node.free(resource)) - node.cards().freeOnHealthyCards(name)))
        .sum();
  }
}
