package io.merapi.numa;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.Quantities;
import io.merapi.api.numa.Numatopology;
import io.merapi.kube.Clients;
import io.merapi.kube.Loop;
import io.merapi.kube.StartupException;
import io.merapi.kube.Watch;
import io.merapi.kube.Watches;
import io.merapi.kube.http.Monitoring;
import io.merapi.kube.http.Routes;
import io.merapi.kube.http.WebServer;
import io.merapi.kubelet.PodResources;
import io.merapi.numa.machine.Folder;
import io.merapi.numa.report.Report;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts the parts together: one loop surveys the node and publishes what it finds. */
final class Daemon {
  private static final Logger LOG = LoggerFactory.getLogger(Daemon.class);
  private static final Duration STUCK = Duration.ofMinutes(10);
  // The API server can hear that a pod has ended a moment before the kubelet lets go of it.
  private static final Executor SOON =
      CompletableFuture.delayedExecutor(500, TimeUnit.MILLISECONDS, Thread::startVirtualThread);

  private final Options options;
  private final Loop loop;
  private final Watch<Node> nodes;
  private final Publisher publisher;
  private final Surveyor surveyor;
  private volatile Map<Integer, Integer> freeCpus = Map.of();
  private volatile boolean current;

  Daemon(Options options) {
    this.options = options;
    loop = new Loop("publish the node's Numatopology", options.checkPeriod);
    KubernetesClient client = Clients.connect(options.kubeconfig);
    publisher = new Publisher(client);
    Watches watches = new Watches(client);
    nodes = watches.named(Node.class, options.nodeName);
    nodes.listen((_, _) -> loop.wake());
    watches
        .named(Numatopology.class, options.nodeName)
        .listen((_, after) -> {
          publisher.saw(after);
          loop.wake();
        });
    Watch<Pod> pods = watches.livePodsOn(options.nodeName, NodePods::trim);
    pods.listen((before, after) -> {
      if (after == null) {
        SOON.execute(loop::wake);
      }
      if (before == null || after == null || !before.getStatus().equals(after.getStatus())) {
        loop.wake();
      }
    });
    watches.start();
    if (nodes.get(options.nodeName).isEmpty()) {
      throw new StartupException("the cluster has no node " + options.nodeName);
    }
    Folder directory = options.kubeletFolder();
    surveyor =
        new Surveyor(
            options,
            new PodResources(directory.host().find(directory.path()).orElseThrow()),
            () -> pods.list().stream().map(NodePods::live).toList());
  }

  void run() {
    Routes routes =
        Monitoring.health(() -> loop.sinceLastTurn().compareTo(STUCK) < 0, () -> current)
            .get(
                "/metrics",
                () -> new Routes.Reply(200, "text/plain; version=0.0.4; charset=utf-8", metrics()));
    try (WebServer server = WebServer.start(options.monitoringAddress, null, routes)) {
      LOG.info("Serving metrics on port {}", server.port());
      loop.run(this::turn);
    }
  }

  private void turn() {
    boolean published = false;
    try {
      // Without its Node, the object would be collected as soon as it was made.
      Node node =
          nodes
              .get(options.nodeName)
              .orElseThrow(() -> new IllegalStateException("the Node has been deleted"));
      Report report =
          surveyor.survey(
              Quantities.amounts(node.getStatus() == null ? null : node.getStatus().getCapacity()),
              publisher.previous());
      publisher.publish(report, node);
      freeCpus = report.freeCpus();
      published = true;
    } finally {
      current = published;
    }
  }

  private String metrics() {
    return """
    # HELP merapi_numa_agent_current Whether the Numatopology was brought up to date at the last try.
    # TYPE merapi_numa_agent_current gauge
    merapi_numa_agent_current %s
    # HELP merapi_numa_agent_kubelet_up Whether the kubelet's pod-resources API answered.
    # TYPE merapi_numa_agent_kubelet_up gauge
    merapi_numa_agent_kubelet_up %s
    # HELP merapi_numa_agent_writes_total Tries to write the Numatopology.
    # TYPE merapi_numa_agent_writes_total counter
    merapi_numa_agent_writes_total %s
    # HELP merapi_numa_agent_free_cpus CPUs that are neither reserved nor held exclusively.
    # TYPE merapi_numa_agent_free_cpus gauge
    """
            .formatted(current ? 1 : 0, surveyor.kubeletAnswers() ? 1 : 0, publisher.writes())
        + freeCpus.entrySet().stream()
            .map(node ->
                "merapi_numa_agent_free_cpus{numa=\""
                    + node.getKey()
                    + "\"} "
                    + node.getValue()
                    + "\n")
            .collect(Collectors.joining());
  }
}
