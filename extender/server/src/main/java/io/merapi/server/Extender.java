package io.merapi.server;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.controllers.admission.Admission;
import io.merapi.controllers.plugin.InstalledPlugins;
import io.merapi.controllers.plugin.JobPlugins;
import io.merapi.kube.Clients;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.http.Monitoring;
import io.merapi.kube.http.Routes;
import io.merapi.kube.http.Tls;
import io.merapi.kube.http.WebServer;
import io.merapi.server.certificate.CertificateKeeper;
import io.merapi.server.insight.Dashboard;
import io.merapi.server.insight.Query;
import io.merapi.translate.HyperNodeRules;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The life of one extender: it answers webhooks, waits for its turn, and then plans. */
final class Extender {
  private static final Logger LOG = LoggerFactory.getLogger(Extender.class);

  private final Options options;
  private volatile boolean ready;
  private volatile BooleanSupplier stuck = () -> false;
  private volatile BooleanSupplier inTouch = () -> false;
  private volatile Function<Query, Routes.Reply> readApi =
      _ -> Routes.Reply.text(503, "the scheduler is starting");

  Extender(Options options) {
    this.options = options;
  }

  /** Returns only if the engine fails. */
  void run() throws InterruptedException {
    Routes health =
        Monitoring.health(() -> !stuck.getAsBoolean(), () -> ready)
            .get("/leasez", () -> Monitoring.probe(inTouch, "it does not know who leads"));
    WebServer.start(options.healthAddress, null, health);
    Thread engine = options.shadow ? shadow() : plan();
    engine.join();
  }

  private Thread shadow() {
    KubernetesClient client =
        Clients.connectFenced(options.kubeconfig, () -> false, "a shadow writes nothing");
    VgpuResources vgpu = VgpuResourceNames.read(client, options.deviceConfigMap);
    Planning planning = new Planning(options, client, vgpu);
    stuck = planning::isStuck;
    Thread engine = planning.startAsShadow();
    WebServer.start(options.metricsAddress, null, planning.metrics().routes());
    ready = true;
    LOG.info("Shadowing the pods of {}", options.schedulerNames().all());
    return engine;
  }

  private Thread plan() throws InterruptedException {
    KubernetesClient client = Clients.connect(options.kubeconfig);
    List<WebServer> verbs = listenForVerbs();
    Optional<CertificateKeeper> keeper =
        options.certificates.keeper().map(settings -> CertificateKeeper.start(client, settings));
    WebServer metrics = WebServer.start(options.metricsAddress, null, standbyMetrics(keeper));
    Replica replica =
        options
            .replicas
            .settings(keeper)
            .map(settings -> new Replica(client, settings))
            .orElse(null);
    KubernetesClient writer = replica == null ? client : fencedBy(replica);
    VgpuResources vgpu = VgpuResourceNames.read(client, options.deviceConfigMap);
    JobPlugins jobPlugins =
        options.workloads ? InstalledPlugins.load(writer, options.jobPluginPaths) : null;
    options
        .certificates
        .forWebhooks(keeper)
        .ifPresent(tls -> serveWebhooks(tls, client, options.admission(vgpu, jobPlugins)));
    options.dashboard.serve(
        options.certificates.forWebhooks(keeper), query -> readApi.apply(query));
    Role role =
        options.hub.isOn ? new HubRole(options, writer) : new Planning(options, writer, vgpu);
    keeper.ifPresent(own -> own.showIn(role.metrics().registry()));
    showLeader(role.metrics().registry(), () -> replica == null || replica.mayWrite() ? 1 : 0);

    stuck = role::isStuck;
    inTouch = () -> replica == null || replica.isInTouch();
    if (replica != null) {
      // Or an upgrade would replace every replica that works with one that fails once it leads.
      role.requireListable(client);
      readApi = replica::passOn;
      replica.standBy(verbs, () -> ready = true);
    }
    // Only now are the caches filled, so they have all that the last leader wrote.
    Role.Running running = role.start(jobPlugins);
    verbs.forEach(server -> server.serve(running.verbs()));
    readApi = running.api();
    metrics.serve(role.metrics().routes());
    if (replica != null) {
      replica.answerPeers(running.verbs().and(Dashboard.forPeers(running.api())));
    }
    ready = true;
    if (options.hub.isOn) {
      LOG.info("Serving as a hub");
    } else {
      LOG.info(
          "Planning the pods of {}; kube-scheduler may call {}",
          options.schedulerNames().all(),
          options.extenderAddress);
    }
    return running.engine();
  }

  private KubernetesClient fencedBy(Replica replica) {
    return Clients.connectFenced(
        options.kubeconfig, replica::mayWrite, "the renewal of this replica's lease is overdue");
  }

  private List<WebServer> listenForVerbs() {
    WebServer main =
        WebServer.start(options.extenderAddress, options.extenderTls(), Verbs.unavailable());
    return options.sidecarAddress == null
        ? List.of(main)
        : List.of(main, WebServer.start(options.sidecarAddress, null, Verbs.unavailable()));
  }

  private void serveWebhooks(Tls tls, KubernetesClient client, Admission.Settings settings) {
    EventRecorder events = new EventRecorder(client, "merapi");
    WebServer.start(
        options.webhookAddress,
        tls,
        Admission.start(client, events, settings, HyperNodeRules::faults));
  }

  /** Nothing of queues or gangs, whose zeros would pass for the truth. */
  private static Routes standbyMetrics(Optional<CertificateKeeper> keeper) {
    PrometheusMeterRegistry registry = Monitoring.newRegistry();
    keeper.ifPresent(own -> own.showIn(registry));
    showLeader(registry, () -> 0);
    return Monitoring.metrics(registry, () -> {});
  }

  private static void showLeader(MeterRegistry registry, Supplier<Number> leads) {
    Gauge.builder("merapi_leader", leads)
        .description("Whether this replica is the one that plans")
        .register(registry);
  }
}
