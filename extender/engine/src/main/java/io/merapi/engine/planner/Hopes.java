package io.merapi.engine.planner;

import io.merapi.engine.cluster.Shape;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.state.State;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A quick test of whether a gang's minimum could ever start, were the cluster and its queue empty.
 */
final class Hopes {
  private Hopes() {}

  /** Never true of a gang that could start. It finds most of those that are simply too large. */
  static boolean isHopeless(Gang gang, Queue queue, State state) {
    int wanted = gang.shortfall().total();
    List<Shape> usable =
        gang.waiting().stream()
            .map(member -> member.pod().shape())
            .filter(Shape::fitsSomeEmptyNode)
            .toList();
    boolean hasItsPods = gang.waiting().size() >= wanted;
    if (hasItsPods && usable.size() < wanted) {
      return true;
    }
    Set<Shape> shapes = new HashSet<>(usable);
    Amounts minResources = gang.neededInOneDomain();
    for (int resource = 0; resource < state.cluster().resources().size(); resource++) {
      long most = state.cluster().nodes().allocatable().get(resource);
      for (Queue level : queue.lineage()) {
        most = Math.min(most, level.limit(resource));
      }
      if (minResources.get(resource) > most
          || (hasItsPods && wanted > 0 && leastOf(shapes, resource) > most / wanted)) {
        return true;
      }
    }
    return false;
  }

  private static long leastOf(Set<Shape> shapes, int resource) {
    return shapes.stream().mapToLong(shape -> shape.request().get(resource)).min().orElse(0);
  }
}
