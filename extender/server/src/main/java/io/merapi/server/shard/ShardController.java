package io.merapi.server.shard;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.api.Metadata;
import io.merapi.api.shard.NodeShard;
import io.merapi.api.shard.NodeShardSpec;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.Failures;
import io.merapi.kube.MergePatch;
import io.merapi.kube.Watch;
import io.merapi.kube.Watches;
import io.merapi.kube.WorkQueue;
import io.merapi.translate.configuration.ShardingConfiguration;
import io.merapi.translate.configuration.ShardingConfiguration.Shard;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes the NodeShards that the configuration describes, and removes those that it has lost. */
final class ShardController {
  /** The configuration's {@code type}. It marks a NodeShard as one that we may delete. */
  private static final String TYPE = "merapi.io/shard-type";

  private static final String ALL = "shards";

  /** Lets a burst of changes become one write. */
  private static final Duration DELAY = Duration.ofSeconds(2);

  private final KubernetesClient client;
  private final EventRecorder events;
  private final Watch<NodeShard> shards;
  private final Watch<Node> nodes;
  private final Watch<Pod> pods;
  private final Supplier<@Nullable ShardingConfiguration> configuration;
  private final Supplier<Set<String>> promisedNodes;
  private final WorkQueue<String> queue = new WorkQueue<>("sharding", _ -> divide());
  private final CpuLoads loads = new CpuLoads();
  private final Set<String> tooSmall = new HashSet<>();
  private boolean isListening;

  ShardController(
      KubernetesClient client,
      Watches watches,
      EventRecorder events,
      Supplier<@Nullable ShardingConfiguration> configuration,
      Supplier<Set<String>> promisedNodes) {
    this.promisedNodes = promisedNodes;
    this.client = client;
    this.events = events;
    this.configuration = configuration;
    shards = watches.of(NodeShard.class);
    nodes = watches.of(Node.class);
    pods = watches.of(Pod.class);
  }

  /** Call once the watches are full. */
  void start() {
    queue.start(1);
    reconsider();
  }

  void reconsider() {
    queue.add(ALL);
  }

  private void divide() {
    ShardingConfiguration wanted = configuration.get();
    if (wanted == null) {
      return;
    }
    listen();
    queue.addAfter(ALL, wanted.period());
    Map<String, Set<String>> present = new HashMap<>();
    shards
        .list()
        .forEach(it -> present.put(Watch.key(it), Set.copyOf(it.getSpec().nodesDesired())));
    Set<String> promised = promisedNodes.get();
    List<Division.Candidate> candidates =
        nodes.list().stream()
            .map(it ->
                new Division.Candidate(
                    Watch.key(it),
                    Metadata.labels(it),
                    loads.percentOf(it),
                    promised.contains(Watch.key(it))))
            .toList();
    Map<String, List<String>> division = Division.of(wanted.shards(), candidates, present);
    List<Runnable> writes = new ArrayList<>();
    for (Shard shard : wanted.shards()) {
      writes.add(() -> write(shard, Objects.requireNonNull(division.get(shard.name()))));
    }
    shards.list().stream()
        .filter(it -> Metadata.annotations(it).containsKey(TYPE))
        .filter(it -> !division.containsKey(Watch.key(it)))
        .forEach(it -> writes.add(() -> retire(it)));
    tryAll(writes);
  }

  /** Throws the last failure. */
  private static void tryAll(List<Runnable> writes) {
    KubernetesClientException last = null;
    for (Runnable write : writes) {
      try {
        write.run();
      } catch (KubernetesClientException failure) {
        last = failure;
      }
    }
    if (last != null) {
      throw last;
    }
  }

  /** Not before it is needed, as it costs something for every change to a pod. */
  private void listen() {
    if (isListening) {
      return;
    }
    isListening = true;
    pods.listen((before, after) -> noteEventIf(loads.note(before, after)));
    nodes.listen((before, after) ->
        noteEventIf(
            before == null
                || after == null
                || !Metadata.labels(before).equals(Metadata.labels(after))
                || CpuLoads.capacityOf(before) != CpuLoads.capacityOf(after)));
    // One of ours that is deleted is made again, and one that is retired goes once it is empty.
    shards.listen((_, after) -> {
      if (after == null || after.getSpec().nodesDesired().isEmpty()) {
        queue.addAfter(ALL, DELAY);
      }
    });
  }

  private void noteEventIf(boolean matters) {
    ShardingConfiguration wanted = configuration.get();
    if (matters && wanted != null && wanted.followsEvents()) {
      queue.addAfter(ALL, DELAY);
    }
  }

  private void write(Shard wanted, List<String> desired) {
    NodeShard shard = shards.get(wanted.name()).orElse(null);
    if (shard == null) {
      shard = new NodeShard();
      shard.getMetadata().setName(wanted.name());
      shard.getMetadata().setAnnotations(Map.of(TYPE, wanted.type()));
      shard.setSpec(new NodeShardSpec(desired));
      try {
        shard = client.resource(shard).create();
      } catch (KubernetesClientException failure) {
        // Our own, which the watch has yet to show.
        if (Failures.code(failure) == HttpURLConnection.HTTP_CONFLICT) {
          queue.addAfter(ALL, DELAY);
          return;
        }
        throw failure;
      }
    } else {
      apply(desiring(shard, desired).annotate(List.of(TYPE), Map.of(TYPE, wanted.type())));
    }
    int least = Division.limitOf(wanted).least();
    if (desired.size() >= least) {
      tooSmall.remove(wanted.name());
    } else if (tooSmall.add(wanted.name())) {
      events.warning(
          shard,
          "TooFewNodes",
          "its policies find %d nodes, and its minNodes is %d".formatted(desired.size(), least));
    }
  }

  /** Its scheduler first gives its nodes up, as it would any other. */
  private void retire(NodeShard shard) {
    if (shard.getSpec().nodesDesired().isEmpty() && shard.getStatus().nodesInUse().isEmpty()) {
      client.resource(shard).delete();
    } else {
      apply(desiring(shard, List.of()));
    }
  }

  private static MergePatch<NodeShard> desiring(NodeShard shard, List<String> nodes) {
    return MergePatch.of(shard)
        .change(shard.getSpec().nodesDesired(), nodes, "spec", "nodesDesired");
  }

  private void apply(MergePatch<NodeShard> patch) {
    if (!patch.isEmpty()) {
      patch.ifUnchanged().apply(client);
    }
  }
}
