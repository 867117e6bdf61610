package io.merapi.colocation;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.colocation.ColocationConfiguration;
import io.merapi.colocation.network.KernelLinks;
import io.merapi.kube.Availability;
import io.merapi.kube.Clients;
import io.merapi.kube.Loop;
import io.merapi.kube.StartupException;
import io.merapi.kube.Watch;
import io.merapi.kube.Watches;
import io.merapi.kube.http.Monitoring;
import io.merapi.kube.http.Routes;
import io.merapi.kube.http.WebServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts the parts together, around one loop. */
final class Daemon {
  private static final Logger LOG = LoggerFactory.getLogger(Daemon.class);
  private static final Duration STUCK = Duration.ofMinutes(10);
  private static final Path PROC = Path.of("/proc");

  private final Options options;
  private final Loop loop;
  private final Watch<Node> nodes;
  private final Watch<Pod> pods;
  private final Watch<ConfigMap> configMaps;
  private final Agent agent;
  private volatile @Nullable Watch<ColocationConfiguration> configurations;
  private volatile Agent.Summary summary = Agent.Summary.NONE;
  private volatile boolean current;

  Daemon(Options options) {
    this.options = options;
    loop = new Loop("tend the node", options.checkPeriod);
    KubernetesClient client = Clients.connect(options.kubeconfig);
    agent = new Agent(options, PROC, new LiveCluster(client), new KernelLinks(PROC));
    Watches watches = new Watches(client);
    nodes = waking(watches.named(Node.class, options.nodeName));
    pods = waking(watches.livePodsOn(options.nodeName, Resident::trim));
    String[] name = options.configMap.split("/", 2);
    configMaps = waking(watches.named(ConfigMap.class, name[0], name[1]));
    watches.start();
    if (nodes.get(options.nodeName).isEmpty()) {
      throw new StartupException("the cluster has no node " + options.nodeName);
    }
    if (Availability.obstacle(client, ColocationConfiguration.class).isEmpty()) {
      followConfigurations(client);
    } else {
      var _ =
          Availability.onceListable(
              client, List.of(ColocationConfiguration.class), () -> followConfigurations(client));
    }
  }

  void run() {
    Routes routes =
        Monitoring.health(() -> loop.sinceLastTurn().compareTo(STUCK) < 0, () -> current)
            .get(
                "/metrics",
                () ->
                    new Routes.Reply(
                        200,
                        "text/plain; version=0.0.4; charset=utf-8",
                        Metrics.of(options.nodeName, summary, current)));
    try (WebServer server = WebServer.start(options.monitoringAddress, null, routes)) {
      LOG.info("Serving metrics on port {}", server.port());
      loop.run(this::turn);
    }
  }

  private void followConfigurations(KubernetesClient client) {
    Watches watches = new Watches(client);
    Watch<ColocationConfiguration> watch = waking(watches.of(ColocationConfiguration.class));
    watches.start();
    configurations = watch;
  }

  private <T extends HasMetadata> Watch<T> waking(Watch<T> watch) {
    watch.listen((_, _) -> loop.wake());
    return watch;
  }

  private void turn() {
    boolean isDone = false;
    try {
      Node node =
          nodes
              .get(options.nodeName)
              .orElseThrow(() -> new IllegalStateException("the Node has been deleted"));
      Agent.View view =
          new Agent.View(
              node,
              pods.list(),
              configMaps.get(options.configMap).orElse(null),
              Optional.ofNullable(configurations).map(Watch::list));
      summary = agent.turn(view, System.nanoTime());
      isDone = true;
    } finally {
      current = isDone;
    }
  }
}
