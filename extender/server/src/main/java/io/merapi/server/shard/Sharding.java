package io.merapi.server.shard;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.SchedulerNames;
import io.merapi.api.schema.Absent;
import io.merapi.api.shard.NodeShard;
import io.merapi.engine.Engine;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.Shards;
import io.merapi.kube.Availability;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.Watch;
import io.merapi.kube.Watches;
import io.merapi.translate.configuration.ShardingSettings;
import io.merapi.translate.configuration.ShardingSettings.Side;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows the sharding ConfigMap and the NodeShards, and tells the engine what they come to. */
public final class Sharding {
  private static final Logger LOG = LoggerFactory.getLogger(Sharding.class);

  private final KubernetesClient client;
  private final Watches watches;
  private final EventRecorder events;
  private final SchedulerNames names;
  private final String key;
  private final Consumer<Consumer<Engine>> loop;
  private final ShardKeeper keeper;

  /** For the engine's thread alone. A copy of the watch's could show a claim and not its rival. */
  private final Map<String, NodeShard> shards = new HashMap<>();

  private volatile ShardingSettings settings;
  private volatile @Nullable ShardController controller;
  private volatile @Nullable String obstacle;

  /**
   * Makes it.
   *
   * @param key the ConfigMap, as {@code NAMESPACE/NAME}
   * @param loop runs work on the engine's thread
   * @param isBeingBoundTo whether a binding to that node has been decided, and may yet land
   */
  public Sharding(
      KubernetesClient client,
      Watches watches,
      EventRecorder events,
      SchedulerNames names,
      String key,
      Consumer<Consumer<Engine>> loop,
      Predicate<String> isBeingBoundTo) {
    this.client = client;
    this.watches = watches;
    this.events = events;
    this.names = names;
    this.key = key;
    this.loop = loop;
    keeper = new ShardKeeper(client, key, isBeingBoundTo);
    settings = ShardingSettings.usualFor(names);
  }

  /** Call before the watches are started. */
  public void follow() {
    obstacle = Availability.obstacle(client, NodeShard.class).orElse(null);
    if (obstacle == null) {
      followShards();
    }
    int slash = key.indexOf('/');
    watches
        .named(ConfigMap.class, key.substring(0, slash), key.substring(slash + 1))
        .listen((before, after) -> {
          if (after == null) {
            LOG.warn("ConfigMap {} was deleted, and the last sharding configuration stays", key);
          } else if (before == null || !Objects.equals(before.getData(), after.getData())) {
            load(after);
          }
        });
  }

  /** Starts all that writes. Call once the watches are full. */
  public void start() {
    if (obstacle == null) {
      startWriting();
      return;
    }
    Availability.onceListable(
        client,
        List.of(NodeShard.class),
        () -> {
          followShards();
          watches.start();
          obstacle = null;
          startWriting();
        });
  }

  private void startWriting() {
    // Not before it has been shown every shard, and so every rival claim, which takes two rounds.
    loop.accept(_ -> loop.accept(_ -> keeper.start()));
    ShardController started =
        new ShardController(
            client, watches, events, () -> settings.division(), this::promisedNodes);
    controller = started;
    started.start();
  }

  private Set<String> promisedNodes() {
    CompletableFuture<Set<String>> answer = new CompletableFuture<>();
    loop.accept(engine -> answer.complete(engine.promisedNodes()));
    return answer.join();
  }

  private void followShards() {
    watches
        .of(NodeShard.class)
        .listen((before, after) ->
            loop.accept(engine -> {
              shards.compute(Watch.key(Objects.requireNonNullElse(after, before)), (_, _) -> after);
              tell(engine);
            }));
  }

  private void load(ConfigMap configMap) {
    List<String> faults = new ArrayList<>();
    ShardingSettings next = settings.next(Absent.asEmpty(configMap.getData()), names, faults::add);
    if (obstacle != null && (next.division() != null || !shardsInUse(next).isEmpty())) {
      faults.add("no shard has nodes until " + obstacle);
    }
    settings = next;
    loop.accept(this::tell);
    Optional.ofNullable(controller).ifPresent(ShardController::reconsider);
    LOG.info("Loaded the sharding configuration from ConfigMap {}", Watch.key(configMap));
    if (!faults.isEmpty()) {
      faults.forEach(fault -> LOG.warn("ConfigMap {}: {}", Watch.key(configMap), fault));
      events.warning(configMap, "InvalidConfiguration", String.join("; ", faults));
    }
  }

  private void tell(Engine engine) {
    ShardingSettings current = settings;
    Handover handover = new Handover(List.copyOf(shards.values()), shardsInUse(current));
    engine.apply(
        new Event.SetShards(
            new Shards(
                shardOf(current.batch(), handover),
                shardOf(current.agent(), handover),
                current.agentChoice())));
    // In the next round, by when the binds that this one has decided are counted.
    loop.accept(_ -> keeper.show(handover));
  }

  private static List<String> shardsInUse(ShardingSettings settings) {
    return settings.sides().stream()
        .filter(side -> side.mode() != Shards.Mode.NONE)
        .map(Side::shard)
        .toList();
  }

  private static Shards.Shard shardOf(@Nullable Side side, Handover handover) {
    return side == null || side.mode() == Shards.Mode.NONE
        ? Shards.Shard.NONE
        : new Shards.Shard(side.shard(), side.mode(), handover.usableBy(side.shard()));
  }
}
