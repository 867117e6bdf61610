package io.merapi.server;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.controllers.Controllers;
import io.merapi.controllers.admission.Admission;
import io.merapi.controllers.base.Facilities;
import io.merapi.controllers.plugin.InstalledPlugins;
import io.merapi.controllers.plugin.JobPlugins;
import io.merapi.engine.Engine;
import io.merapi.engine.time.Timing;
import io.merapi.kube.Clients;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.Watches;
import io.merapi.kube.http.Monitoring;
import io.merapi.kube.http.Routes;
import io.merapi.kube.http.Tls;
import io.merapi.kube.http.WebServer;
import io.merapi.server.claim.ClaimKeeper;
import io.merapi.server.eviction.Evictor;
import io.merapi.server.policy.PolicyLoader;
import io.merapi.translate.HyperNodeRules;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Puts the parts together, and starts them in an order in which none acts on a half-filled cache.
 */
final class Extender {
  private static final Logger LOG = LoggerFactory.getLogger(Extender.class);

  private final Options options;
  private volatile boolean ready;

  Extender(Options options) {
    this.options = options;
  }

  /** Returns only if the engine fails. */
  void run() throws InterruptedException {
    WebServer.start(options.healthAddress, null, Monitoring.health(() -> true, () -> ready));
    Tls webhookTls = options.webhookTls();
    KubernetesClient client = Clients.connect(options.kubeconfig);
    VgpuResources vgpu = VgpuResourceNames.read(client, options.deviceConfigMap);
    JobPlugins jobPlugins =
        options.workloads ? InstalledPlugins.load(client, options.jobPluginPaths) : null;
    EventRecorder events = new EventRecorder(client, "merapi");
    serveWebhooks(webhookTls, client, events, options.admission(vgpu, jobPlugins));
    Watches watches = new Watches(client);
    EngineLoop loop = new EngineLoop(new Engine(timing()));
    Metrics metrics = new Metrics(loop);
    OurPods pods = new OurPods(watches.of(Pod.class), options.schedulerNames);
    ClaimKeeper claims = new ClaimKeeper(client, watches, pods::includes, options.bindTimeout);
    ClusterFeed feed =
        new ClusterFeed(
            client,
            watches,
            options.schedulerNames,
            vgpu,
            loop,
            events,
            pods,
            claims,
            metrics.registry());
    HeldCalls heldCalls = new HeldCalls();
    Binder binder = new Binder(client, metrics::countBinding);
    UsageStore usage = usageStore(client, events);
    LiveConfiguration configuration = configurationFor(loop, metrics);
    Evictor evictor =
        new Evictor(
            client, watches, events, metrics.registry(), configuration::policy, loop::apply);
    Controllers controllers =
        new Controllers(
            new Facilities(client, watches, events, metrics.registry(), InstantSource.system()),
            options.schedulerNames,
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
    passOn(configuration, usage, dispatcher, feed);
    UncutPods uncutPods = new UncutPods(client, watches, events);
    follow(configuration, watches, events);

    watches.start();
    configuration.warnIfAbsent();
    usage.restore().ifPresent(loop::apply);
    Routes verbs =
        new Verbs(new LivePodAccess(client, pods, binder, claims), loop, heldCalls).routes();
    WebServer.start(options.extenderAddress, options.extenderTls(), verbs);
    WebServer.start(options.metricsAddress, null, metrics.routes());
    Thread engine = loop.start(feed::flush, dispatcher::carryOut);
    dispatcher.start();
    uncutPods.start();
    controllers.start();
    announceReady();
    engine.join();
  }

  private Timing timing() {
    return Timing.DEFAULT.withBindTimeout(options.bindTimeout.toMillis());
  }

  private LiveConfiguration configurationFor(EngineLoop loop, Metrics metrics) {
    return new LiveConfiguration(
        loop::apply,
        metrics::showConfiguration,
        PolicyLoader.load(options.policyPaths, metrics.registry()));
  }

  private static void passOn(
      LiveConfiguration configuration, UsageStore usage, Dispatcher dispatcher, ClusterFeed feed) {
    configuration.onLoad(loaded -> usage.warnIfUnstored(loaded.policy()));
    configuration.onLoad(loaded -> dispatcher.autoscalers().configure(loaded.autoscaling()));
    configuration.onLoad(loaded -> feed.consultant().configure(loaded.extender()));
  }

  private void announceReady() {
    ready = true;
    LOG.info(
        "Planning the pods of {}; kube-scheduler may call {}",
        options.schedulerNames,
        options.extenderAddress);
  }

  private void serveWebhooks(
      @Nullable Tls tls,
      KubernetesClient client,
      EventRecorder events,
      Admission.Settings settings) {
    if (tls != null) {
      WebServer.start(
          options.webhookAddress,
          tls,
          Admission.start(client, events, settings, HyperNodeRules::faults));
    }
  }

  private void follow(LiveConfiguration configuration, Watches watches, EventRecorder events) {
    if (options.configurationFile != null) {
      configuration.followFile(options.configurationFile);
    } else if (options.configMap != null) {
      configuration.followConfigMap(watches, options.configMap, events);
    }
  }

  private UsageStore usageStore(KubernetesClient client, EventRecorder events) {
    String key = options.usageConfigMap;
    return new UsageStore(
        key == null ? null : new UsageConfigMap(client, events, key), InstantSource.system());
  }
}
