package io.merapi.vgpu;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.Metadata;
import io.merapi.api.vgpu.Card;
import io.merapi.api.vgpu.CardFaults;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.gpu.cdi.CdiGuard;
import io.merapi.gpu.driver.DriverLibrary;
import io.merapi.gpu.driver.GpuOperator;
import io.merapi.gpu.health.GpuWatch;
import io.merapi.gpu.health.Gpus;
import io.merapi.gpu.health.HealthSettings;
import io.merapi.gpu.host.MissingException;
import io.merapi.kube.Clients;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.Loop;
import io.merapi.kube.StartupException;
import io.merapi.kube.Watch;
import io.merapi.kube.Watches;
import io.merapi.kube.http.Monitoring;
import io.merapi.kube.http.Routes;
import io.merapi.kube.http.WebServer;
import io.merapi.kubelet.DevicePlugin;
import io.merapi.kubelet.PodResources;
import io.merapi.vgpu.container.Allocations;
import io.merapi.vgpu.container.Containers;
import io.merapi.vgpu.container.Holders;
import io.merapi.vgpu.container.Limiter;
import io.merapi.vgpu.metrics.Scrape;
import io.merapi.vgpu.offer.Announcer;
import io.merapi.vgpu.offer.Cluster;
import io.merapi.vgpu.offer.Need;
import io.merapi.vgpu.offer.Offer;
import io.merapi.vgpu.offer.PodTrim;
import io.merapi.vgpu.offer.Publisher;
import io.merapi.vgpu.offer.Survey;
import io.merapi.vgpu.offer.Surveyor;
import io.merapi.vgpu.settings.LiveSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Puts the parts together. One loop surveys the node and tells the kubelet. Another tells the API
 * server, so that an outage there never keeps a failed card on offer.
 */
final class Daemon {
  private static final Logger LOG = LoggerFactory.getLogger(Daemon.class);
  // A kubelet that restarts is back sooner, and that is not worth a write.
  private static final Duration KUBELET_PATIENCE = Duration.ofSeconds(30);
  private static final Duration STUCK = Duration.ofMinutes(5);

  private final Options options;
  private final Loop surveying;
  private final Loop reporting;
  private final KubernetesClient client;
  private final Cluster cluster;
  private final Limiter limiter;
  private final CdiGuard guard;
  private final Allocations allocations;
  private final PodResources podResources;
  private final Announcer announcer;
  private final Containers containers;
  private final DevicePlugin plugin;
  private @Nullable Instant unregisteredSince;
  private volatile Node node;
  private volatile @Nullable Survey latest;

  Daemon(Options options) {
    this.options = options;
    surveying = new Loop("survey the node", options.checkPeriod);
    reporting = new Loop("bring the cluster up to date", options.checkPeriod);
    limiter = options.limiter();
    guard = new CdiGuard(options.state("cdi-guard"));
    allocations = new Allocations(options.state("allocations"), options.cdiDirectory);
    client = Clients.connect(options.kubeconfig);
    cluster = watch();
    node =
        cluster
            .node()
            .get()
            .orElseThrow(() -> new StartupException("the cluster has no node " + options.nodeName));
    podResources = new PodResources(options.kubeletDirectory);
    EventRecorder events = new EventRecorder(client, "device-plugin-vgpu");
    announcer = new Announcer(events::warning);
    containers =
        new Containers(
            allocations,
            new Holders(podResources, this::readPod),
            guard,
            new Containers.Policy(limiter, options.allowDisableControl),
            () -> Objects.requireNonNull(latest, "the kubelet hears of us only after a survey"),
            events::warning,
            CompletableFuture.delayedExecutor(
                50, TimeUnit.MILLISECONDS, Thread::startVirtualThread));
    plugin = new DevicePlugin(options.kubeletDirectory, "merapi-vgpu.sock", containers);
  }

  void run() {
    Gpus gpus =
        GpuWatch.start(
            new HealthSettings(
                this::driverLibrary,
                options.sysfs,
                options.ignoredXids,
                options.faultXids,
                options.checkPeriod,
                HealthSettings.USUAL_PATIENCE),
            Offer.published(node).stream().map(Card::uuid).collect(Collectors.toSet()),
            CardFaults.parse(Metadata.annotation(node, VgpuNames.FAULTS).orElse("")),
            surveying::wake);
    Surveyor surveyor =
        new Surveyor(
            cluster,
            gpus,
            new LiveSettings(options.state("settings.json"), options.nodeName),
            options.toolkit(),
            podResources,
            Map.of(
                Need.LIMITER, _ -> limiter.install(),
                Need.RUNTIME, seen -> guard.problem(Survey.runtimeOf(seen), Instant.now()),
                Need.KUBELET, _ -> kubeletProblem()));
    Thread surveys =
        Thread.ofVirtual().name("survey").start(() -> surveying.run(() -> survey(surveyor)));
    Publisher publisher = new Publisher(client);
    try (WebServer server = WebServer.start(options.monitoringAddress, null, routes(gpus))) {
      LOG.info("Serving metrics on port {}", server.port());
      reporting.run(() -> report(publisher));
    } finally {
      surveys.interrupt();
    }
  }

  private Cluster watch() {
    Watches watches = new Watches(client);
    Watch<Node> nodes = watches.named(Node.class, options.nodeName);
    Watch<Pod> pods = watches.livePodsOn(options.nodeName, PodTrim::apply);
    Cluster watched =
        new Cluster(
            options.nodeName,
            () -> nodes.get(options.nodeName),
            pods::list,
            configMap(watches, options.deviceConfigMap),
            configMap(watches, options.nodeConfigMap));
    nodes.listen((_, _) -> surveying.wake());
    pods.listen((before, after) -> {
      boolean failedAtGuard = after != null && guard.observe(after);
      if (failedAtGuard || before == null || after == null) {
        surveying.wake();
      }
    });
    watches.start();
    return watched;
  }

  private Supplier<Optional<ConfigMap>> configMap(Watches watches, String key) {
    int slash = key.indexOf('/');
    Watch<ConfigMap> watch =
        watches.named(ConfigMap.class, key.substring(0, slash), key.substring(slash + 1));
    watch.listen((_, _) -> surveying.wake());
    return () -> watch.get(key);
  }

  private @Nullable Pod readPod(String namespace, String name) {
    Pod pod = client.pods().inNamespace(namespace).withName(name).get();
    // A pod that fails for good leaves the watch before that has shown why.
    if (pod != null && guard.observe(pod)) {
      surveying.wake();
    }
    return pod;
  }

  private void survey(Surveyor surveyor) {
    // While the Node is deleted, its containers still run and restart.
    cluster.node().get().ifPresent(current -> node = current);
    Survey survey = surveyor.survey(node);
    latest = survey;
    plugin.offer(
        survey.settings().units().names().number(),
        new Offer(survey).devices(allocations.heldDevices()));
    announcer.announce(survey);
    reporting.wake();
  }

  private void report(Publisher publisher) {
    Survey survey = latest;
    try {
      if (survey != null && cluster.node().get().isPresent()) {
        publisher.publish(survey);
      }
    } finally {
      if (containers.sweep(cluster.livePods())) {
        surveying.wake();
      }
    }
  }

  /** A daemon that starts during an upgrade must not take hold of the driver for a moment. */
  private String driverLibrary() {
    GpuOperator.pause(Metadata.labels(node))
        .ifPresent(reason -> {
          throw new MissingException(reason);
        });
    return DriverLibrary.find(options.host(), options.driverRoot).toString();
  }

  private Optional<String> kubeletProblem() {
    Optional<String> trouble = plugin.trouble();
    if (trouble.isEmpty()) {
      unregisteredSince = null;
    } else if (unregisteredSince == null) {
      unregisteredSince = Instant.now();
    } else if (unregisteredSince.plus(KUBELET_PATIENCE).isBefore(Instant.now())) {
      return trouble;
    }
    return Optional.empty();
  }

  /** Ready does not mean that it has cards, or one broken node would stop a rolling update. */
  private Routes routes(Gpus gpus) {
    return Monitoring.health(
            () -> surveying.sinceLastTurn().compareTo(STUCK) < 0, () -> plugin.trouble().isEmpty())
        .get(
            "/metrics",
            () -> {
              Survey survey = latest;
              return survey == null
                  ? Routes.Reply.text(503, "starting")
                  : new Routes.Reply(
                      200,
                      "text/plain; version=0.0.4; charset=utf-8",
                      Scrape.of(survey, gpus.use(), options.host(), containers.refusals()));
            });
  }
}
