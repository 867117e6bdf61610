package io.merapi.e2e.discovery;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.fabric8.kubernetes.api.model.ContainerImage;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.merapi.api.Names;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Command;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.kube.MergePatch;
import io.merapi.kube.http.Address;
import io.merapi.kube.http.Routes;
import io.merapi.kube.http.Tls;
import io.merapi.kube.http.WebServer;
import io.merapi.sandbox.cluster.ClusterObjects;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Prints discovery's figures in {@code docs/benchmarks.md}. Only {@code make benchmark} runs it.
 * The variable DISCOVERY_DUMP may name another dump of ibnetdiscover.
 */
@OnSandbox
class DiscoveryBenchmark {
  private static final int NODES = 4096;
  private static final int RAILS = 8;
  private static final int GROUP = 32;
  private static final int SPINES = 32;
  private static final int READINGS = 3;
  private static final String USUAL_DUMP = "../shared/data/ibnetdiscover/selene-compute.txt";
  private static final String LIST = "networkTopologyDiscovery:\n";

  private final Cluster cluster;
  private final Path folder;

  DiscoveryBenchmark(Cluster cluster, @TempDir Path folder) {
    this.cluster = cluster;
    this.folder = folder;
  }

  @Test
  void aDump() throws IOException {
    Path dump = Command.ROOT.resolve(System.getenv().getOrDefault("DISCOVERY_DUMP", USUAL_DUMP));
    assumeTrue(Files.exists(dump), "there is no " + dump);
    Pattern host = Pattern.compile("(?m)^Ca\\s.*# \"([-\\w]+) (mlx|HCA)");
    cluster.create(
        host.matcher(Files.readString(dump))
            .results()
            .map(found -> found.group(1).toLowerCase(Locale.ROOT))
            .distinct()
            .map(name -> gpuNode(name, 0))
            .toList());
    String conf =
        LIST + "- {source: ibnetdiscover, enabled: true, interval: 1s, config: {file: %s}}";
    try (var installation = new Installation(cluster, folder, conf.formatted(dump))) {
      measure(installation, "ibnetdiscover", dump.getFileName().toString());
    }
  }

  @Test
  void aLargeCluster() throws IOException {
    cluster.create(
        IntStream.range(0, NODES).mapToObj(number -> gpuNode("gpu-" + number, number)).toList());
    String reply = ufmReply();
    Path certificate = cluster.sandbox().state("apiserver.crt");
    cluster.create(
        new SecretBuilder()
            .withNewMetadata()
            .withName("ufm")
            .endMetadata()
            .withStringData(Map.of("token", "any", "ca.crt", Files.readString(certificate)))
            .build());
    try (WebServer ufm =
            WebServer.start(
                new Address("127.0.0.1", 0),
                new Tls(certificate, cluster.sandbox().state("apiserver.key"), null),
                new Routes()
                    .get(
                        "/ufmRestV3/resources/ports",
                        () -> new Routes.Reply(200, "application/json", reply)));
        var installation = new Installation(cluster, folder, ufmConf(ufm.port()))) {
      measure(installation, "ufm", "one reply of %d MiB from UFM".formatted(reply.length() >> 20));
      installation.close();
      installation.configure(LIST + "- {source: roce, enabled: true}");
      measure(installation, "roce", "the nodes' LLDP neighbours");
    }
  }

  @Test
  void thePerNodeMode() throws IOException {
    Path gpus = Command.ROOT.resolve("test/gpus/target");
    Map<String, String> machine =
        Map.of("MERAPI_SIMULATED_GPUS", folder.resolve("gpus").toString());
    Command.run(machine, gpus.resolve("simulated-gpus"), "create", "H200", "1").succeeded();
    Command.run(machine, gpus.resolve("simulated-gpus"), "fabric", "0", new UUID(1, 1), "1")
        .succeeded();
    cluster.create(gpuNode("gpu", 0));
    try (var installation = new Installation(cluster, folder, LIST)) {
      Process daemon =
          installation.startOn(
              "gpu",
              "{\"lldp\": {}}",
              machine,
              "--nvlink",
              "--driver-root=" + gpus,
              "--check-period=100ms");
      eventually(() ->
          assertThat(installation.log("gpu"))
              .contains(Names.LLDP_NEIGHBOURS + " is now", Names.NVLINK_DOMAIN + " is now"));
      Cluster.await().during(Duration.ofMinutes(1)).until(daemon::isAlive);
      printPeak("The per-node mode, after a minute of checks every 100 ms", daemon);
    }
  }

  /** Each change to the ConfigMap makes it build the tree again. */
  private void measure(Installation installation, String source, String what) throws IOException {
    Process controller = installation.startController();
    Cluster.await()
        .atMost(Duration.ofMinutes(5))
        .until(() -> !controller.isAlive() || installation.log("controller").contains("created"));
    assertThat(controller.isAlive()).as(installation.log("controller")).isTrue();
    Set<String> times = new HashSet<>();
    Cluster.await()
        .atMost(Duration.ofMinutes(5))
        .pollInterval(Duration.ofSeconds(1))
        .until(() -> {
          var map = cluster.client().configMaps().withName(Installation.CONFIG_MAP).require();
          MergePatch.of(map)
              .set(Instant.now().toString(), "data", "touched")
              .apply(cluster.client());
          installation
              .get("/metrics")
              .lines()
              .filter(line -> line.startsWith("merapi_discovery_source_last"))
              .forEach(times::add);
          return times.size() >= READINGS;
        });
    printPeak(
        "The controller, with %s, %d nodes and %d HyperNodes"
            .formatted(
                what,
                cluster
                        .client()
                        .nodes()
                        .list(new ListOptionsBuilder().withLimit(1L).build())
                        .getMetadata()
                        .getRemainingItemCount()
                    + 1,
                installation.hyperNodes(source).size()),
        controller);
  }

  private static String ufmConf(int port) {
    return LIST
        + """
        - {source: ufm, enabled: true, interval: 1s, credentials: {secretRef: {name: ufm}},
           config: {endpoint: "127.0.0.1:%d", timeout: 2m}}\
        """
            .formatted(port);
  }

  /** With as many labels and images as a real one has. */
  private static Node gpuNode(String name, int number) {
    Node node = ClusterObjects.node(name, ClusterObjects.GPU_NODE);
    // No kubelet is simulated for it: that would only add to the time.
    node.getMetadata().getAnnotations().clear();
    for (int index = 0; index < 100; index++) {
      node.getMetadata()
          .getLabels()
          .put("feature.node.kubernetes.io/cpu-cpuid.FLAG" + index, "true");
    }
    node.getStatus()
        .setImages(
            IntStream.range(0, 50)
                .mapToObj(index ->
                    new ContainerImage(
                        List.of("registry.example/image@sha256:%064d".formatted(index)), 1L))
                .toList());
    String neighbour =
        """
        {"localPort":"ens%d","chassisId":"%012x","systemName":"leaf-%<d","remotePort":"swp%d","station":false,"slow":false}\
        """;
    node.getMetadata()
        .getAnnotations()
        .put(
            Names.LLDP_NEIGHBOURS,
            IntStream.range(0, RAILS)
                .mapToObj(rail -> neighbour.formatted(rail, leaf(number, rail), number % GROUP))
                .collect(Collectors.joining(",", "[", "]")));
    return node;
  }

  private static int leaf(int node, int rail) {
    return node / GROUP * RAILS + rail;
  }

  /** A rail-optimised fabric of two tiers, with a row for both ends of each cable. */
  private static String ufmReply() {
    var rows = new StringJoiner(",", "[", "]");
    for (int node = 0; node < NODES; node++) {
      for (int rail = 0; rail < RAILS; rail++) {
        int leaf = leaf(node, rail);
        int spine = node % SPINES;
        long adapter = 0x1000_0000L + (long) node * RAILS + rail;
        rows.add(row("Computer", "gpu-" + node, adapter, "leaf-" + leaf, 0x2000_0000L + leaf));
        rows.add(row("Switch", "leaf-" + leaf, 0x2000_0000L + leaf, "gpu-" + node, adapter));
        rows.add(
            row(
                "Switch",
                "leaf-" + leaf,
                0x2000_0000L + leaf,
                "spine-" + spine,
                0x3000_0000L + spine));
        rows.add(
            row(
                "Switch",
                "spine-" + spine,
                0x3000_0000L + spine,
                "leaf-" + leaf,
                0x2000_0000L + leaf));
      }
    }
    return rows.toString();
  }

  private static String row(String kind, String name, long guid, String peer, long peerGuid) {
    return """
    {"description": "%s IB Port", "system_name": "%s", "node_description": "%<s mlx5_0", "guid": "%016x",
     "name": "%<016x_1", "systemID": "%<016x", "peer_node_name": "%s", "peer_guid": "%016x",
     "peer_node_guid": "%<016x", "logical_state": "Active", "physical_state": "Link Up", "tier": 1,
     "active_speed": "NDR", "active_width": "4x", "mtu": 4096, "severity": "Info", "module": "N/A",
     "enabled_speed": ["SDR", "DDR", "QDR", "FDR", "EDR", "HDR", "NDR"], "capabilities": ["reset", "disable"]}\
    """
        .formatted(kind, name, guid, peer, peerGuid);
  }

  private static void printPeak(String subject, Process process) throws IOException {
    String status = Files.readString(Path.of("/proc", Long.toString(process.pid()), "status"));
    long kibibytes = Long.parseLong(status.replaceFirst("(?s).*VmHWM:\\s*(\\d+).*", "$1"));
    System.out.printf("%s: at most %d MiB resident%n", subject, Math.ceilDiv(kibibytes, 1024));
  }
}
