package io.merapi.server.shard;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.shard.NodeShard;
import io.merapi.api.shard.NodeShardStatus;
import io.merapi.kube.MergePatch;
import io.merapi.kube.Watch;
import io.merapi.kube.WorkQueue;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Writes which nodes our NodeShards use. */
final class ShardKeeper {
  private static final Duration BETWEEN_LOOKS_AT_BINDS = Duration.ofMillis(200);

  private final KubernetesClient client;
  private final Predicate<String> isBeingBoundTo;
  private final WorkQueue<String> queue = new WorkQueue<>("shard-status", this::write);

  /** Also those that we have ceased to use, which must give their nodes up. */
  private final Set<String> names = ConcurrentHashMap.newKeySet();

  private volatile Handover handover = new Handover(List.of(), List.of());

  ShardKeeper(KubernetesClient client, Predicate<String> isBeingBoundTo) {
    this.client = client;
    this.isBeingBoundTo = isBeingBoundTo;
  }

  void start() {
    queue.start(1);
  }

  /** Call only once the engine goes by it, or a node would be given up while still in use. */
  void show(Handover next, List<String> ownNames) {
    handover = next;
    names.addAll(ownNames);
    names.forEach(queue::add);
    names.removeIf(name ->
        !ownNames.contains(name)
            && next.shards().stream()
                .noneMatch(
                    it -> Watch.key(it).equals(name) && !it.getStatus().nodesInUse().isEmpty()));
  }

  private void write(String name) {
    Handover current = handover;
    for (NodeShard shard : current.shards()) {
      if (Watch.key(shard).equals(name)) {
        NodeShardStatus next = current.statusOf(shard, isBeingBoundTo);
        if (!next.equals(current.statusOf(shard, _ -> false))) {
          queue.addAfter(name, BETWEEN_LOOKS_AT_BINDS);
        }
        if (!next.equals(shard.getStatus())) {
          String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
          MergePatch.of(shard)
              .change(shard.getStatus(), next, "status")
              .set(now, "status", "lastUpdateTime")
              .ifUnchanged()
              .applyToStatus(client);
        }
      }
    }
  }
}
