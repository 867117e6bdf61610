package io.merapi.engine.placement;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.topology.Domain;
import java.util.Iterator;
import java.util.List;

/**
 * Where one search may place pods.
 *
 * @param close whether the gang wants to touch as few of the domain's children as it can
 */
record Scope(Domain domain, boolean close) {
  List<Node> nodes() {
    return domain.nodes();
  }

  boolean hasTotalsFor(Amounts demand) {
    return demand.copiesIn(domain.free()) >= 1;
  }

  Iterator<Node> offer(Pod pod, int wanted, NodeOrder order) {
    return close ? order.byCloseness(domain, pod, wanted).iterator() : order.overClasses(pod);
  }
}
