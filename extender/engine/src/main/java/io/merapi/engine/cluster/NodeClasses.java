package io.merapi.engine.cluster;

import io.merapi.engine.device.Cards;
import io.merapi.engine.numa.NumaNodes;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.Shards;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Groups the nodes that have the same size, load, cards, NUMA nodes, node group, shard, drawbacks
 * and distinction, so that a search scores each class once instead of each node. Nodes are filed
 * again only when the classes are next read.
 */
public final class NodeClasses {
  private record Key(
      Amounts allocatable,
      Amounts used,
      Map<Cards.State, Long> cards,
      NumaNodes.Likeness numa,
      @Nullable String group,
      int shard,
      NodeSpec.Drawbacks drawbacks,
      Object distinction) {}

  private record Filing(Key key, long specStamp) {}

  private final Map<Key, NavigableSet<Node>> classes = new LinkedHashMap<>();
  private final Map<Node, Filing> filedUnder = new HashMap<>();
  private final SequencedSet<Node> changed = new LinkedHashSet<>();
  private final Supplier<Shards> shards;
  private Function<NodeSpec, Object> distinction = _ -> "";

  NodeClasses(Supplier<Shards> shards) {
    this.shards = shards;
  }

  void noteChange(Node node) {
    changed.add(node);
  }

  /** Keeps nodes apart for which this gives unequal values. */
  public void distinguishBy(Function<NodeSpec, Object> next) {
    distinction = next;
    classes.values().forEach(changed::addAll);
    filedUnder.replaceAll((_, filing) -> new Filing(filing.key(), -1));
  }

  /** The classes as they are now. They stay as they are until the next call. */
  public Collection<NavigableSet<Node>> current() {
    while (!changed.isEmpty()) {
      file(changed.removeFirst());
    }
    return classes.values();
  }

  private void file(Node node) {
    Filing old = filedUnder.get(node);
    NodeSpec spec = node.spec();
    Filing next = spec == null ? null : new Filing(keyOf(node, spec, old), node.specStamp());
    // Most nodes are only touched by a trial that is undone.
    if (Objects.equals(old, next)) {
      return;
    }
    if (old != null) {
      classes.computeIfPresent(
          old.key(), (_, nodes) -> nodes.remove(node) && nodes.isEmpty() ? null : nodes);
    }
    if (next == null) {
      filedUnder.remove(node);
    } else {
      filedUnder.put(node, next);
      classes.computeIfAbsent(next.key(), _ -> new TreeSet<>(Node.BY_NAME)).add(node);
    }
  }

  private Key keyOf(Node node, NodeSpec spec, @Nullable Filing old) {
    return new Key(
        node.allocatable(),
        node.used().snapshot(),
        node.cards().census(),
        node.numa().likeness(),
        node.group(),
        shards.get().placeOf(node.name()),
        spec.drawbacks(),
        old != null && old.specStamp() == node.specStamp()
            ? old.key().distinction()
            : distinction.apply(spec));
  }
}
