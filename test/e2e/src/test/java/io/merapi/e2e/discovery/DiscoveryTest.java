package io.merapi.e2e.discovery;

import static io.merapi.e2e.discovery.Installation.CONFIG_MAP;
import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Workloads.WHOLE_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.GPU_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.hyperNode;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static io.merapi.sandbox.cluster.ClusterObjects.nodes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.NonDeletingOperation;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.topology.HyperNode;
import io.merapi.api.topology.HyperNodeSpec.MemberType;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.e2e.fixture.ShippedQueries.Exporter;
import io.merapi.kube.Clients;
import io.merapi.kube.Failures;
import io.merapi.kube.MergePatch;
import io.merapi.kube.Watch;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;

/** One story, since each start of the program costs seconds. */
@OnSandbox
class DiscoveryTest {
  private static final String CONF =
      """
      networkTopologyDiscovery:
        - source: ufm
          enabled: true
          interval: 1s
          credentials: {secretRef: {name: ufm}}
          config: {endpoint: "http://127.0.0.1:%d", retries: 0}
      """;
  private static final String LLDP =
      """
      {"lldp": [{"interface": [{"name": "ens1", "chassis": [{"id": [{"value": "1"}], "name": [{"value": "tor"}]}]}]}]}\
      """;

  private final Cluster cluster;
  private final HttpServer ufm;
  private final String conf;
  private final Installation installation;
  private volatile List<Integer> hosts = List.of(0, 1, 2, 3, 4, 5);

  DiscoveryTest(Cluster cluster, @TempDir Path folder) throws IOException {
    this.cluster = cluster;
    ufm =
        HttpServer.create(
            new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0, "/", this::answer);
    ufm.start();
    conf = CONF.formatted(ufm.getAddress().getPort());
    installation = new Installation(cluster, folder, conf);
  }

  @AfterEach
  void stop() {
    installation.close();
    ufm.stop(0);
  }

  @Test
  void aGangLandsByADiscoveredTreeThatOutlastsBadResults() throws IOException {
    cluster.create(nodes("gpu", 5, GPU_NODE));
    cluster.create(node("ethernet", GPU_NODE));
    HyperNode handWritten =
        cluster.create(hyperNode("spine-top", 1, "", MemberType.NODE, List.of("other")));
    HyperNode volcanos = hyperNode("leaf-hn-0", 1, "", MemberType.NODE, List.of("gpu-0", "gpu-1"));
    volcanos.getMetadata().setLabels(Map.of("volcano.sh/network-topology-source", "ufm"));
    cluster.create(volcanos);
    setToken("stale");
    installation.startController();
    installation.startOn("ethernet", LLDP, Map.of());

    cluster.awaitEvent(CONFIG_MAP, "DiscoveryFailed", "ufm", "HTTP 401");
    assertThat(leaves()).containsOnlyKeys("leaf-hn-0");

    setToken("fresh");
    awaitLeaves("gpu-0 gpu-2 gpu-4", "gpu-1 gpu-3");
    eventually(() ->
        assertThat(installation.hyperNodes("ufm"))
            .extracting(each -> each.getStatus().nodeCount())
            .containsExactlyInAnyOrder(3L, 2L, 5L));
    cluster.submit(Gang.named("train").pods(3, WHOLE_NODE).withinTier(1));
    assertThat(cluster.awaitRunning("train", 3)).containsOnly("gpu-0", "gpu-2", "gpu-4");

    cluster.create(node("gpu-5", GPU_NODE));
    awaitLeaves("gpu-0 gpu-2 gpu-4", "gpu-1 gpu-3 gpu-5");

    badResultsWriteNothingUntilOneIsAccepted();
    aNodePublishesItsNeighboursAndNothingElse();
    assertThat(cluster.client().resource(handWritten).require().getMetadata().getGeneration())
        .isOne();
    assertThat(installation.log("controller")).doesNotContain("stale", "fresh", "Cannot");
  }

  private void badResultsWriteNothingUntilOneIsAccepted() throws IOException {
    Map<String, Long> generations = generations();
    hosts = List.of();
    cluster.awaitEvent(CONFIG_MAP, "DiscoveryFailed", "ufm", "found no host");
    installation.configure("networkTopologyDiscovery: [");
    cluster.awaitEvent(CONFIG_MAP, "InvalidConfiguration", "not YAML", "last good");
    hosts = List.of(0, 2, 4);
    cluster.awaitEvent(
        CONFIG_MAP,
        "ResultRefused",
        "gpu-1, gpu-3, gpu-5",
        "hypernode leaf-even merapi.io/accept-shrink=true");
    assertThat(generations()).isEqualTo(generations);
    eventually(() ->
        assertThat(installation.get("/metrics"))
            .contains("merapi_discovery_source_healthy{source=\"ufm\"} 0"));
    Exporter.DISCOVERY.assertServedIn(installation.get("/metrics"));

    cluster
        .sandbox()
        .kubectl("annotate", "hypernode", "leaf-even", "merapi.io/accept-shrink=true")
        .succeeded();

    awaitLeaves("gpu-0 gpu-2 gpu-4");
    eventually(() ->
        assertThat(installation.hyperNodes("ufm"))
            .noneMatch(each -> Metadata.annotation(each, Names.ACCEPT_SHRINK).isPresent()));
  }

  private void aNodePublishesItsNeighboursAndNothingElse() throws IOException {
    installation.configure(conf + "  - {source: roce, enabled: true}\n");
    eventually(() ->
        assertThat(installation.hyperNodes("roce"))
            .extracting(DiscoveryTest::members)
            .containsExactly("ethernet"));

    String neighbours = "{\"annotations\": {\"%s\": \"[]\"}}".formatted(Names.LLDP_NEIGHBOURS);
    assertThat(patchFromEthernet("gpu-0", neighbours))
        .contains("only the node that its pod runs on");
    assertThat(patchFromEthernet("ethernet", "{\"labels\": {\"a\": \"b\"}}"))
        .contains("may not make this change");
  }

  private String patchFromEthernet(String node, String metadata) throws IOException {
    try (KubernetesClient client = Clients.connect(installation.nodeKubeconfig("ethernet"))) {
      Node target = cluster.client().nodes().withName(node).require();
      var patch = MergePatch.of(target).set(JsonMapper.shared().readTree(metadata), "metadata");
      return Failures.describe(catchThrowable(() -> patch.applyToStatus(client)));
    }
  }

  /** UFM knows the hosts by other spellings. Even ones share a leaf, and so do odd ones. */
  private void answer(HttpExchange exchange) throws IOException {
    List<Map<String, String>> ports = new ArrayList<>();
    for (int host : hosts) {
      String leaf = host % 2 == 0 ? "even" : "odd";
      ports.add(
          Map.of(
              "description",
              "Computer IB Port",
              "system_name",
              "GPU-" + host + ".hall",
              "peer_node_name",
              leaf));
      ports.add(
          Map.of("description", "Switch IB Port", "system_name", leaf, "peer_node_name", "top"));
      ports.add(
          Map.of("description", "Switch IB Port", "system_name", "top", "peer_node_name", leaf));
    }
    try (exchange) {
      boolean known = "Basic fresh".equals(exchange.getRequestHeaders().getFirst("Authorization"));
      exchange.sendResponseHeaders(known ? 200 : 401, 0);
      exchange.getResponseBody().write(JsonMapper.shared().writeValueAsBytes(ports));
    }
  }

  private void setToken(String token) {
    Secret secret =
        new SecretBuilder()
            .withNewMetadata()
            .withName("ufm")
            .endMetadata()
            .addToStringData("token", token)
            .build();
    cluster.client().resource(secret).createOr(NonDeletingOperation::update);
  }

  private void awaitLeaves(String... members) {
    eventually(() -> assertThat(leaves().values()).containsExactlyInAnyOrder(members));
  }

  private Map<String, String> leaves() {
    return installation.hyperNodes("ufm").stream()
        .filter(each -> each.getSpec().tier() == 1)
        .collect(Collectors.toMap(Watch::key, DiscoveryTest::members));
  }

  private Map<String, Long> generations() {
    return installation.hyperNodes("ufm").stream()
        .collect(
            Collectors.toMap(
                each -> each.getMetadata().getUid(), each -> each.getMetadata().getGeneration()));
  }

  private static String members(HyperNode hyperNode) {
    return String.join(
        " ", JsonMapper.shared().valueToTree(hyperNode.getSpec()).findValuesAsString("name"));
  }
}
