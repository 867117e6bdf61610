package io.merapi.engine.placement;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Nodes;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.scoring.NodeScore;
import io.merapi.engine.topology.Domain;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;

/** The order in which nodes are offered to a batch. Nodes without the amounts are left out. */
final class NodeOrder {
  private record Scored<T>(T item, double score, String name) {
    static <T> Comparator<Scored<T>> bestFirst() {
      return Comparator.<Scored<T>>comparingDouble(scored -> -scored.score)
          .thenComparing(Scored::name);
    }
  }

  private final Nodes nodes;
  private final NodeScore score;

  NodeOrder(Nodes nodes, NodeScore score) {
    this.nodes = nodes;
    this.score = score;
  }

  /** The whole cluster, best first. The cost follows the number of classes, not of nodes. */
  Iterator<Node> overClasses(Pod pod) {
    List<Scored<NavigableSet<Node>>> classes = new ArrayList<>();
    for (NavigableSet<Node> members : nodes.classes().current()) {
      Node sample = members.first();
      if (sample.roomFor(pod.request()) > 0) {
        classes.add(new Scored<>(members, score.of(pod.request(), sample), sample.name()));
      }
    }
    classes.sort(Scored.bestFirst());
    return chain(classes.stream().map(Scored::item).iterator());
  }

  List<Node> byScore(Collection<Node> candidates, Pod pod) {
    return candidates.stream()
        .filter(node -> node.roomFor(pod.request()) > 0)
        .map(node -> new Scored<>(node, score.of(pod.request(), node), node.name()))
        .sorted(Scored.bestFirst())
        .map(Scored::item)
        .toList();
  }

  /** A domain's nodes, such that so many pods touch few domains under it beyond these. */
  Iterator<Node> byCloseness(Domain domain, Set<Domain> touched, Pod pod, long wanted) {
    return Cover.ofPods(domain, touched, pod).pickedFirst(wanted).stream()
        .flatMap(part -> byScore(part.domain().ownNodes(), pod).stream())
        .toList()
        .iterator();
  }

  /** Lazy, where a flattened stream's iterator would copy each class whole. */
  private static Iterator<Node> chain(Iterator<NavigableSet<Node>> classes) {
    return new Iterator<>() {
      private Iterator<Node> current = Collections.emptyIterator();

      @Override
      public boolean hasNext() {
        return current.hasNext() || classes.hasNext();
      }

      @Override
      public Node next() {
        if (!current.hasNext()) {
          current = classes.next().iterator();
        }
        return current.next();
      }
    };
  }
}
