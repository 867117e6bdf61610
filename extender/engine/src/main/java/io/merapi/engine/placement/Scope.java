package io.merapi.engine.placement;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.topology.Domain;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where one search may place pods.
 *
 * @param touched the domains that the pods' company is in, or null if they need not be close
 * @param homes narrower domains for some batches, by their samples
 */
record Scope(Domain domain, @Nullable Supplier<Set<Domain>> touched, Map<Pod, Domain> homes) {
  Scope withHomes(Map<Pod, Domain> narrower) {
    return new Scope(domain, touched, narrower);
  }

  List<Node> nodesFor(Pod sample) {
    return homeOf(sample).nodes();
  }

  /** For a node of the scope's own domain. */
  boolean allows(Pod sample, Node node) {
    return !homes.containsKey(sample) || nodesFor(sample).contains(node);
  }

  boolean hasTotalsFor(Amounts demand) {
    return demand.copiesIn(domain.free()) >= 1;
  }

  Iterator<Node> offer(Pod sample, int wanted, NodeOrder order) {
    if (touched != null) {
      return order.byCloseness(homeOf(sample), touched.get(), sample, wanted);
    }
    return homes.containsKey(sample)
        ? order.byScore(nodesFor(sample), sample).iterator()
        : order.overClasses(sample);
  }

  private Domain homeOf(Pod sample) {
    return homes.getOrDefault(sample, domain);
  }
}
