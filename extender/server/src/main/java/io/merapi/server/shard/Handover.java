package io.merapi.server.shard;

import io.merapi.api.shard.NodeShard;
import io.merapi.api.shard.NodeShardStatus;
import io.merapi.kube.Watch;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Which nodes our shards may use, going by the stored NodeShards alone. A node is claimed in a
 * status before it is used, and not before every other status has given it up. So of two claims,
 * the later one's maker sees both.
 *
 * @param ours the names of those that we use; of two that are to have one node, the first gets it
 */
record Handover(List<NodeShard> shards, List<String> ours) {

  Optional<NodeShard> find(String name) {
    return shards.stream().filter(shard -> Watch.key(shard).equals(name)).findFirst();
  }

  Set<String> usableBy(String name) {
    return find(name)
        .map(shard -> {
          Set<String> usable = dueTo(shard);
          usable.retainAll(new HashSet<>(shard.getStatus().nodesInUse()));
          return usable;
        })
        .orElse(Set.of());
  }

  /** A node that it has lost stays in use for as long as pods are being bound to it. */
  NodeShardStatus statusOf(NodeShard shard, Predicate<String> isBeingBoundTo) {
    Set<String> desired = new TreeSet<>();
    if (ours.contains(Watch.key(shard))) {
      desired.addAll(shard.getSpec().nodesDesired());
    }
    Set<String> due = dueTo(shard);
    Set<String> inUse = new TreeSet<>(due);
    shard.getStatus().nodesInUse().stream().filter(isBeingBoundTo).forEach(inUse::add);
    return new NodeShardStatus(
        List.copyOf(inUse),
        desired.stream().filter(node -> !inUse.contains(node)).toList(),
        inUse.stream().filter(node -> !desired.contains(node)).toList(),
        shard.getStatus().lastUpdateTime());
  }

  private Set<String> dueTo(NodeShard shard) {
    int turn = ours.indexOf(Watch.key(shard));
    Set<String> due = new HashSet<>(turn < 0 ? List.of() : shard.getSpec().nodesDesired());
    Set<String> held = new HashSet<>(shard.getStatus().nodesInUse());
    for (NodeShard other : shards) {
      int othersTurn = ours.indexOf(Watch.key(other));
      if (!Watch.key(other).equals(Watch.key(shard))) {
        other.getStatus().nodesInUse().stream()
            .filter(node -> othersTurn < turn || !held.contains(node))
            .forEach(due::remove);
      }
      if (othersTurn >= 0 && othersTurn < turn) {
        other.getSpec().nodesDesired().stream()
            .filter(node -> !held.contains(node))
            .forEach(due::remove);
      }
    }
    return due;
  }
}
