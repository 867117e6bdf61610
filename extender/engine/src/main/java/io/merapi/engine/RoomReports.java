package io.merapi.engine;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Nodes;
import io.merapi.engine.protocol.Usage;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.state.State;
import io.merapi.engine.topology.Domain;
import io.merapi.engine.topology.Tree;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Measures how scattered the free GPUs and other devices are, for metrics. */
final class RoomReports {
  private final Nodes nodes;
  private final Tree tree;
  private final int resource;
  private final String name;

  private RoomReports(State state, int resource) {
    nodes = state.cluster().nodes();
    tree = state.topology().tree();
    this.resource = resource;
    name = state.cluster().resources().nameOf(resource);
  }

  /** Every extended resource that some node has. */
  static List<Usage.Room> of(State state) {
    return IntStream.range(0, state.cluster().resources().size())
        .filter(resource -> state.cluster().nodes().allocatable().get(resource) > 0)
        .filter(resource -> Resources.isDevice(state.cluster().resources().nameOf(resource)))
        .mapToObj(resource -> new RoomReports(state, resource).measure())
        .toList();
  }

  private Usage.Room measure() {
    long allocatable = 0;
    long free = 0;
    long fragmented = 0;
    long largestOnANode = 0;
    for (Node node : nodes.all()) {
      long size = node.allocatable().get(resource);
      if (size > 0 && !nodes.outOfService().contains(node)) {
        long usable = usableOn(node);
        allocatable += size;
        free += usable;
        fragmented += usable < size ? usable : 0;
        largestOnANode = Math.max(largestOnANode, usable);
      }
    }
    return new Usage.Room(name, allocatable, free, fragmented, largestOnANode, largestByTier());
  }

  /** The domains' own totals also count what is free on sick cards and on nodes out of service. */
  private Map<Integer, Long> largestByTier() {
    Map<Domain, Long> unusable = new HashMap<>();
    for (Node node : nodes.all()) {
      long lost = Math.max(0, node.free(resource)) - usableOn(node);
      if (lost > 0) {
        tree.ownerOf(node).lineage().forEach(domain -> unusable.merge(domain, lost, Long::sum));
      }
    }
    Map<Integer, Long> largest = new HashMap<>();
    for (Domain domain : tree.domains()) {
      long usable = domain.free().get(resource) - unusable.getOrDefault(domain, 0L);
      largest.merge(domain.tier(), usable, Math::max);
    }
    return largest;
  }

  private long usableOn(Node node) {
    long free = node.free(resource);
    if (free <= 0 || nodes.outOfService().contains(node)) {
      return 0;
    }
    return nodes.withSickCards().contains(node)
        ? Math.clamp(node.cards().freeOnHealthyCards(name), 0, free)
        : free;
  }
}
