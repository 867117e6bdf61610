package io.merapi.server.shard;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.Metadata;
import io.merapi.api.shard.NodeShard;
import io.merapi.api.shard.NodeShardStatus;
import io.merapi.kube.MergePatch;
import io.merapi.kube.Watch;
import io.merapi.kube.WorkQueue;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Writes which nodes our NodeShards use. */
final class ShardKeeper {
  /** So that a shard that we have ceased to use gives its nodes up, even after a restart. */
  private static final String KEPT_BY = "merapi.io/status-kept-by";

  private static final Duration BETWEEN_LOOKS_AT_BINDS = Duration.ofMillis(200);

  private final KubernetesClient client;
  private final String identity;
  private final Predicate<String> isBeingBoundTo;
  private final WorkQueue<String> queue = new WorkQueue<>("shard-status", this::reconcile);
  private volatile Handover handover = new Handover(List.of(), List.of());

  /** The identity tells this installation from any other in the cluster. */
  ShardKeeper(KubernetesClient client, String identity, Predicate<String> isBeingBoundTo) {
    this.client = client;
    this.identity = identity;
    this.isBeingBoundTo = isBeingBoundTo;
  }

  void start() {
    queue.start(1);
  }

  /** Call only once the engine goes by it, or a node would be given up while still in use. */
  void show(Handover next) {
    handover = next;
    next.shards().forEach(shard -> queue.add(Watch.key(shard)));
  }

  /** It makes one write at most, whose echo brings it here again. */
  private void reconcile(String name) {
    Handover current = handover;
    NodeShard shard = current.find(name).orElse(null);
    if (shard == null) {
      return;
    }
    boolean isOurs = current.ours().contains(name);
    if (!Metadata.annotation(shard, KEPT_BY).equals(Optional.of(identity))) {
      if (isOurs) {
        mark(shard, identity);
      }
      return;
    }
    NodeShardStatus next = current.statusOf(shard, isBeingBoundTo);
    if (!next.equals(current.statusOf(shard, _ -> false))) {
      queue.addAfter(name, BETWEEN_LOOKS_AT_BINDS);
    }
    if (!next.equals(shard.getStatus())) {
      MergePatch.of(shard)
          .change(shard.getStatus(), next, "status")
          .set(Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(), "status", "lastUpdateTime")
          .ifUnchanged()
          .applyToStatus(client);
    } else if (!isOurs && next.nodesInUse().isEmpty()) {
      mark(shard, null);
    }
  }

  private void mark(NodeShard shard, @Nullable String keeper) {
    MergePatch.of(shard)
        .set(keeper, "metadata", "annotations", KEPT_BY)
        .ifUnchanged()
        .apply(client);
  }
}
