package io.merapi.server;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.numa.Numatopology;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.controllers.Controllers;
import io.merapi.controllers.base.Facilities;
import io.merapi.controllers.plugin.JobPlugins;
import io.merapi.engine.Engine;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.time.Timing;
import io.merapi.kube.Availability;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.Watches;
import io.merapi.kube.WriteOrder;
import io.merapi.server.claim.ClaimKeeper;
import io.merapi.server.eviction.Evictor;
import io.merapi.server.load.LoadFeed;
import io.merapi.server.policy.PolicyLoader;
import io.merapi.server.shard.Sharding;
import io.merapi.translate.Translator;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Puts the leader's parts together, and starts them in an order in which none acts on a half-filled
 * cache.
 */
final class Planning implements Role {
  private final Options options;
  private final KubernetesClient client;
  private final VgpuResources vgpu;
  private final EngineLoop loop;
  private final Metrics metrics;
  private final LiveConfiguration configuration;

  /** Reads nothing of the cluster yet, so a standby has one too. */
  Planning(Options options, KubernetesClient client, VgpuResources vgpu) {
    this.options = options;
    this.client = client;
    this.vgpu = vgpu;
    loop =
        new EngineLoop(new Engine(Timing.DEFAULT.withBindTimeout(options.bindTimeout.toMillis())));
    metrics = new Metrics(loop);
    configuration =
        new LiveConfiguration(
            event -> loop.apply(options.shadow ? Shadow.withoutEviction(event) : event),
            metrics::showConfiguration,
            PolicyLoader.load(options.policyPaths, metrics.registry()));
  }

  @Override
  public boolean isStuck() {
    return loop.isStuck();
  }

  @Override
  public Metrics metrics() {
    return metrics;
  }

  @Override
  public void requireListable(KubernetesClient reader) {
    Availability.require(
        reader,
        Translator.KINDS.stream().filter(kind -> kind != Numatopology.class).toList(),
        "cannot plan");
  }

  @Override
  public Running start(@Nullable JobPlugins jobPlugins) {
    WriteOrder order = new WriteOrder();
    EventRecorder events = new EventRecorder(client, "merapi", order);
    Watches watches = new Watches(client);
    OurPods pods = followPods(watches);
    ClaimKeeper claims = new ClaimKeeper(client, watches, pods::includes, options.bindTimeout);
    ClusterFeed feed = feed(watches, events, pods, claims);
    HeldCalls heldCalls = new HeldCalls();
    Binder binder = new Binder(client, metrics::countBinding);
    UsageStore usage = usageStore(events);
    Insight insight =
        new Insight(
            client,
            watches,
            loop,
            feed,
            shelf(options.dashboard.hoursConfigMap, "gpu-hours.json", events));
    configuration.onLoad(_ -> insight.meter().noteChange());
    Evictor evictor =
        new Evictor(
            client,
            watches,
            feed.loneGroups(),
            events,
            metrics.registry(),
            configuration::policy,
            insight.meter()::prepareLoss,
            loop::apply);
    Controllers controllers =
        new Controllers(
            new Facilities(client, watches, events, metrics.registry(), InstantSource.system()),
            options.schedulerNames(),
            jobPlugins);
    Dispatcher dispatcher =
        new Dispatcher(
            client,
            watches,
            pods,
            events,
            loop,
            heldCalls,
            binder,
            claims,
            evictor,
            feed.consultant(),
            metrics,
            controllers.queueController(),
            usage);
    passOn(usage, dispatcher, feed);
    UncutPods uncutPods = new UncutPods(client, watches, events);

    Optional<Sharding> sharding = sharding(watches, events, dispatcher::isBindingTo);
    LoadFeed loads = loadFeed(watches);
    fill(watches, events, usage);
    loads.start();
    insight.meter().restore();
    Thread engine = loop.start(feed::flush, dispatcher::carryOut);
    insight.meter().start();
    dispatcher.start(order);
    uncutPods.start();
    sharding.ifPresent(Sharding::start);
    controllers.start();
    Verbs verbs = new Verbs(new LivePodAccess(client, pods, binder, claims), loop, heldCalls);
    return new Running(verbs.routes(), insight.api()::answer, engine);
  }

  /** Nothing that writes is started. Returns the engine's thread, once the caches are full. */
  Thread startAsShadow() {
    EventRecorder events = new EventRecorder(Shadow::tell, "merapi");
    Watches watches = new Watches(client);
    OurPods pods = followPods(watches);
    ClaimKeeper claims = new ClaimKeeper(client, watches, pods::includes, options.bindTimeout);
    ClusterFeed feed = feed(watches, events, pods, claims);
    Shadow shadow = new Shadow(loop, watches.of(PodGroup.class));
    // The built-in policy holds where no flag names another, and it evicts.
    loop.apply(Shadow.withoutEviction(new Event.SetPolicy(configuration.policy())));
    var _ = sharding(watches, events, _ -> false);
    LoadFeed loads = loadFeed(watches);
    fill(watches, events, usageStore(events));
    loads.start();
    return loop.start(
        feed::flush,
        (decisions, timeTaken) -> {
          metrics.recordRound(decisions, timeTaken);
          shadow.hear(decisions);
        });
  }

  private OurPods followPods(Watches watches) {
    Trimming trimming = new Trimming(watches);
    configuration.onLoad(loaded -> trimming.keepWhole(loaded.extender() != null));
    return new OurPods(trimming.pods(), options.schedulerNames());
  }

  private ClusterFeed feed(
      Watches watches, EventRecorder events, OurPods pods, ClaimKeeper claims) {
    return new ClusterFeed(
        client,
        watches,
        options.schedulerNames(),
        vgpu,
        loop,
        events,
        pods,
        claims,
        metrics.registry());
  }

  private LoadFeed loadFeed(Watches watches) {
    LoadFeed loads =
        new LoadFeed(
            client, watches.of(Node.class), loop::apply, configuration::warn, metrics.registry());
    configuration.onLoad(loaded -> loads.configure(loaded.metrics()));
    return loads;
  }

  private Optional<Sharding> sharding(
      Watches watches, EventRecorder events, Predicate<String> isBindingTo) {
    if (options.shardingConfigMap == null) {
      return Optional.empty();
    }
    Sharding sharding =
        new Sharding(
            client,
            watches,
            events,
            options.schedulerNames(),
            options.shardingConfigMap,
            loop::submit,
            isBindingTo);
    sharding.follow();
    return Optional.of(sharding);
  }

  private void passOn(UsageStore usage, Dispatcher dispatcher, ClusterFeed feed) {
    configuration.onLoad(loaded -> usage.warnIfUnstored(loaded.policy()));
    configuration.onLoad(loaded -> dispatcher.autoscalers().configure(loaded.autoscaling()));
    configuration.onLoad(loaded -> feed.consultant().configure(loaded.extender()));
  }

  private void fill(Watches watches, EventRecorder events, UsageStore usage) {
    configuration.follow(client, events, options.configurationFile, options.configMap);
    watches.start();
    usage.restore().ifPresent(loop::apply);
  }

  private UsageStore usageStore(EventRecorder events) {
    return UsageStore.in(client, events, options.usageConfigMap);
  }

  private @Nullable Shelf shelf(@Nullable String configMap, String entry, EventRecorder events) {
    return configMap == null ? null : new ConfigMapShelf(client, events, configMap, entry);
  }
}
