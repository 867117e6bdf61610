package io.merapi.server;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.controllers.HubControllers;
import io.merapi.controllers.base.Facilities;
import io.merapi.controllers.plugin.JobPlugins;
import io.merapi.engine.Engine;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.protocol.UsageHistory;
import io.merapi.engine.time.Timing;
import io.merapi.hub.Hub;
import io.merapi.hub.line.EngineThread;
import io.merapi.hub.line.Fleet;
import io.merapi.hub.line.Line;
import io.merapi.kube.Availability;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.Watches;
import io.merapi.server.insight.HubApi;
import io.merapi.server.insight.Viewers;
import io.merapi.server.policy.PolicyLoader;
import java.time.InstantSource;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Puts a hub's parts together. Its engine has the queues and the order, and no real node. */
final class HubRole implements Role {
  private final Options options;
  private final KubernetesClient client;

  // A turn is used at once, so its time limit only has to be out of the way.
  private final EngineLoop loop =
      new EngineLoop(new Engine(Timing.DEFAULT.withBindTimeout(Timing.LONGEST_BIND_TIMEOUT)));
  private final Metrics metrics = new Metrics(loop);
  private final LiveConfiguration configuration;

  /** Reads nothing of the cluster yet, so a standby has one too. */
  HubRole(Options options, KubernetesClient client) {
    this.options = options;
    this.client = client;
    configuration =
        new LiveConfiguration(
            event -> loop.apply(Fleet.adapt(event)),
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
    Availability.require(reader, Hub.KINDS, "cannot be a hub");
  }

  @Override
  public Running start(@Nullable JobPlugins jobPlugins) throws InterruptedException {
    requireListable(client);
    EventRecorder events = new EventRecorder(client, "merapi");
    Watches watches = new Watches(client);
    Facilities facilities =
        new Facilities(client, watches, events, metrics.registry(), InstantSource.system());
    HubControllers controllers = new HubControllers(facilities);
    Line line = new Line(engineThread(), events, controllers.queueController()::count);
    Hub hub =
        new Hub(
            facilities, line, options.hub.settings(options.schedulerNames().extender().getFirst()));
    UsageStore usage = UsageStore.in(client, events, options.usageConfigMap);
    loop.apply(Fleet.adapt(new Event.SetPolicy(configuration.policy())));
    configuration.onLoad(loaded -> usage.warnIfUnstored(loaded.policy()));
    configuration.follow(client, events, options.configurationFile, options.configMap);
    watches.start();
    usage.restore().ifPresent(loop::apply);
    hub.fill();
    Thread engine =
        loop.start(
            line::flush,
            (decisions, _) -> {
              for (Decision decision : decisions) {
                switch (decision) {
                  case Decision.StoreUsage(UsageHistory history) -> usage.store(history);
                  case Decision.QueueReport report ->
                      controllers
                          .queueController()
                          .show(report.name(), QueueReports.toStatus(report));
                  default -> line.hear(decision);
                }
              }
            });
    controllers.start();
    hub.start();
    return new Running(Verbs.unavailable(), new HubApi(new Viewers(client), hub)::answer, engine);
  }

  private EngineThread engineThread() {
    return new EngineThread() {
      @Override
      public void submit(Consumer<Engine> work) {
        loop.submit(work);
      }

      @Override
      public <T> T ask(Function<Engine, T> question) {
        return loop.askWhenIdle(question);
      }
    };
  }
}
