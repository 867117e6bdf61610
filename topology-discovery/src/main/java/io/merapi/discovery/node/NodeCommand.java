package io.merapi.discovery.node;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.discovery.configuration.DaemonOptions;
import io.merapi.discovery.source.HostPrograms;
import io.merapi.gpu.driver.DriverLibrary;
import io.merapi.gpu.host.HostFiles;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.StartupException;
import io.merapi.kube.Watch;
import io.merapi.kube.Watches;
import io.merapi.kube.http.Monitoring;
import io.merapi.kube.http.Routes;
import io.merapi.kube.http.WebServer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code topology-discovery node}. */
@Command(
    name = "node",
    description = "Publishes this node's LLDP neighbours and NVLink domain on its Node.",
    mixinStandardHelpOptions = true,
    sortOptions = false,
    usageHelpWidth = 100)
public final class NodeCommand implements Callable<Integer> {
  private static final Logger LOG = LoggerFactory.getLogger(NodeCommand.class);
  private static final int PERIODS_OF_PATIENCE = 4;

  /** Starting NVML wakes every card, and a domain seldom changes. */
  private static final int PERIODS_OF_NVLINK = 4;

  @Option(names = "--lldp", description = "Publish the neighbours that lldpd knows.")
  private boolean lldp;

  @Option(names = "--nvlink", description = "Publish the cards' NVLink domain.")
  private boolean nvLink;

  @Option(
      names = "--node-name",
      paramLabel = "NAME",
      description = "This node. Default: the variable NODE_NAME.")
  private String nodeName = Objects.requireNonNullElse(System.getenv("NODE_NAME"), "");

  @Option(
      names = "--lldpcli",
      paramLabel = "PROGRAM",
      description = "Its name or path on the host. Default: ${DEFAULT-VALUE}.")
  private String lldpcli = "lldpcli";

  @Option(
      names = "--lldp-socket",
      paramLabel = "FILE",
      description = "lldpd's socket on the host. Default: lldpcli's own.")
  private @Nullable Path lldpSocket;

  @Option(
      names = "--driver-root",
      paramLabel = "FOLDER",
      description =
          "The host's folder that the driver is installed under. Default: it is searched for.")
  private @Nullable Path driverRoot;

  @Option(
      names = "--check-period",
      paramLabel = "DURATION",
      description =
          "How often lldpd is asked. The cards are asked every fourth time. Default: 30s.")
  private Duration period = Duration.ofSeconds(30);

  @Mixin private final DaemonOptions options = new DaemonOptions();

  @Spec private @Nullable CommandSpec spec;

  /** It runs until a signal ends it, which may be at any time. */
  @Override
  public Integer call() throws InterruptedException {
    validate();
    Map<Probe, Duration> probes = probes();
    KubernetesClient client = options.start();
    var watches = new Watches(client);
    Watch<Node> nodes = watches.named(Node.class, nodeName);
    watches.start();
    if (nodes.get(nodeName).isEmpty()) {
      throw new StartupException("the cluster has no node " + nodeName);
    }
    var events = new EventRecorder(client, "topology-discovery");
    List<Reporter> reporters = new ArrayList<>();
    probes.forEach((probe, every) -> reporters.add(new Reporter(probe, every, client, events)));
    try (WebServer server = WebServer.start(options.monitoringAddress(), null, routes(reporters))) {
      LOG.info("Serving metrics on port {}", server.port());
      for (Thread thread : reporters.stream().map(each -> each.start(nodes, nodeName)).toList()) {
        thread.join();
      }
    }
    return 1;
  }

  private void validate() {
    if (spec != null && !spec.parent().commandLine().getParseResult().matchedOptions().isEmpty()) {
      throw new StartupException("the flags of the per-node mode go after the word node");
    }
    if (!lldp && !nvLink) {
      throw new StartupException("give --lldp, --nvlink or both");
    }
    if (nodeName.isBlank()) {
      throw new StartupException("give --node-name, or set NODE_NAME");
    }
    if (period.toMillis() < 100 || period.toHours() >= 24) {
      throw new StartupException("--check-period must be at least 100ms, and less than 24h");
    }
  }

  private Map<Probe, Duration> probes() {
    Path root = options.hostRoot();
    Map<Probe, Duration> probes = new LinkedHashMap<>();
    if (lldp) {
      List<String> command =
          lldpSocket == null ? List.of(lldpcli) : List.of(lldpcli, "-u", lldpSocket.toString());
      Duration patience = period.multipliedBy(PERIODS_OF_PATIENCE);
      probes.put(
          new LldpProbe(new HostPrograms(root), command, patience, InstantSource.system()), period);
    }
    if (nvLink) {
      probes.put(
          new NvLinkProbe(() -> DriverLibrary.find(new HostFiles(root), driverRoot)),
          period.multipliedBy(PERIODS_OF_NVLINK));
    }
    return probes;
  }

  /** Ready does not mean that the probes work, or one broken node would stop a rolling update. */
  private static Routes routes(List<Reporter> reporters) {
    return Monitoring.health(() -> reporters.stream().allMatch(Reporter::isAlive), () -> true)
        .get(
            "/metrics",
            () ->
                Routes.Reply.text(
                    200,
                    reporters.stream()
                        .map(Reporter::metric)
                        .collect(
                            Collectors.joining(
                                "", "# TYPE merapi_discovery_probe_healthy gauge\n", ""))));
  }
}
