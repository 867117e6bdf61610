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
import java.util.SequencedSet;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Groups the nodes that have the same size, load, cards, NUMA nodes, node group, shard and
 * drawbacks, so that a search scores each class once instead of each node. Nodes are filed again
 * only when the classes are next read.
 */
public final class NodeClasses {
  private record Key(
      Amounts allocatable,
      Amounts used,
      Map<Cards.State, Long> cards,
      NumaNodes.Likeness numa,
      @Nullable String group,
      int shard,
      NodeSpec.Drawbacks drawbacks) {}

  private final Map<Key, NavigableSet<Node>> classes = new LinkedHashMap<>();
  private final Map<Node, Key> filedUnder = new HashMap<>();
  private final SequencedSet<Node> changed = new LinkedHashSet<>();
  private final Supplier<Shards> shards;

  NodeClasses(Supplier<Shards> shards) {
    this.shards = shards;
  }

  void noteChange(Node node) {
    changed.add(node);
  }

  /** The classes as they are now. They stay as they are until the next call. */
  public Collection<NavigableSet<Node>> current() {
    while (!changed.isEmpty()) {
      file(changed.removeFirst());
    }
    return classes.values();
  }

  private void file(Node node) {
    Key oldKey = filedUnder.remove(node);
    if (oldKey != null) {
      classes.computeIfPresent(
          oldKey, (_, nodes) -> nodes.remove(node) && nodes.isEmpty() ? null : nodes);
    }
    if (node.spec() != null) {
      Key key =
          new Key(
              node.allocatable(),
              node.used().snapshot(),
              node.cards().census(),
              node.numa().likeness(),
              node.group(),
              shards.get().placeOf(node.name()),
              node.spec().drawbacks());
      filedUnder.put(node, key);
      classes.computeIfAbsent(key, _ -> new TreeSet<>(Node.BY_NAME)).add(node);
    }
  }
}
