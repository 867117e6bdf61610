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

/** The order in which nodes are offered to a batch. Nodes without the amounts are left out. */
final class NodeOrder {
  private record Scored<T>(T item, double score, String name) {
    static <T> Comparator<Scored<T>> bestFirst() {
      return Comparator.<Scored<T>>comparingDouble(scored -> -scored.score)
          .thenComparing(Scored::name);
    }
  }

  private record Part(Domain domain, long room) {}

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

  /**
   * A domain's nodes, such that so many pods touch few of its children: the roomiest are filled
   * until one child can hold the rest, which goes to the tightest that can.
   */
  List<Node> byCloseness(Domain domain, Pod pod, long wanted) {
    List<Part> parts = new ArrayList<>();
    for (Domain child : domain.children()) {
      parts.add(new Part(child, Room.in(child.nodes(), pod)));
    }
    parts.sort(Comparator.comparingLong(part -> -part.room()));
    List<Node> order = new ArrayList<>();
    long left = wanted;
    for (int index = 0; index < parts.size() && parts.get(index).room() > 0; index++) {
      if (left > 0) {
        parts.add(index, parts.remove(tightestFrom(parts, index, left)));
      }
      Part part = parts.get(index);
      order.addAll(byCloseness(part.domain(), pod, left));
      left -= part.room();
    }
    order.addAll(byScore(domain.ownNodes(), pod));
    return order;
  }

  /**
   * Among parts in falling order of room, the first of the tightest that hold all, or the start.
   */
  private static int tightestFrom(List<Part> parts, int start, long wanted) {
    int best = start;
    for (int index = start + 1;
        index < parts.size() && parts.get(index).room() >= wanted;
        index++) {
      best = parts.get(index).room() < parts.get(best).room() ? index : best;
    }
    return best;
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
