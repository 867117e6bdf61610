package io.merapi.e2e.scheduling;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.e2e.fixture.Sandbox;
import io.merapi.kube.MergePatch;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@OnSandbox
class ExtenderPluginTest {
  private static final String KEY = "volcano-scheduler.conf";
  private static final String CONFIGURATION =
      """
      actions: enqueue, allocate
      tiers:
        - plugins:
            - name: gang
            - name: extender
              arguments:
                extender.urlPrefix: http://127.0.0.1:%d
                extender.httpTimeout: 20s
                extender.managedResources: [nvidia.com/gpu]
                extender.predicateVerb: predicate
                extender.prioritizeVerb: prioritize
                extender.allocateFuncVerb: allocate
                extender.extraVerb: unknown
      """;

  private final Cluster cluster;
  private final ConfigMap original;
  private final HttpServer service;
  private final List<String> allocations = new CopyOnWriteArrayList<>();
  private volatile Set<String> hot = Set.of("c");

  ExtenderPluginTest(Cluster cluster) throws IOException {
    this.cluster = cluster;
    original =
        cluster
            .client()
            .configMaps()
            .inNamespace(Sandbox.NAMESPACE)
            .withName("volcano-scheduler-configmap")
            .require();
    service = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    service.createContext("/", this::answer);
    service.start();
  }

  @AfterEach
  void restore() {
    configure(original.getData().get(KEY), 0);
    service.stop(0);
  }

  @Test
  void podsGoWhereTheServiceSaysAndWaitInItsWords() {
    configure(CONFIGURATION.formatted(service.getAddress().getPort()), 1);
    Stream.of("a", "b", "c").forEach(name -> cluster.create(node(name, "cpu=4,nvidia.com/gpu=8")));

    Stream.of("a", "b", "c").forEach(cluster::awaitReady);
    cluster.submit(Gang.named("web").pods(1, "cpu=1"));
    cluster.awaitRunning("web", 1);

    cluster.submit(Gang.named("small").pods(1, "nvidia.com/gpu=1"));
    assertThat(cluster.awaitRunning("small", 1)).containsOnly("b");

    cluster.submit(Gang.named("train").pods(2, "nvidia.com/gpu=8"));
    cluster.awaitWaiting("train", "1 node with a refusal by the extender (too hot)");

    hot = Set.of();

    assertThat(cluster.awaitRunning("train", 2)).containsOnly("a", "c");
    eventually(() -> assertThat(allocations).containsExactlyInAnyOrder("a", "b", "c"));
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      JsonNode call = JsonMapper.shared().readTree(exchange.getRequestBody().readAllBytes());
      String reply =
          switch (exchange.getRequestURI().getPath()) {
            case "/predicate" ->
                hot.contains(call.at("/node/Name").asString())
                    ? "{\"status\": \"too hot\", \"code\": 2}"
                    : "{}";
            case "/prioritize" -> "{\"nodeScore\": {\"b\": 5000, \"c\": 9000}}";
            default -> {
              allocations.add(call.at("/task/NodeName").asString());
              yield "{}";
            }
          };
      exchange.sendResponseHeaders(200, 0);
      exchange.getResponseBody().write(reply.getBytes(UTF_8));
    }
  }

  /** The count of warnings shows when the text has been loaded. */
  private void configure(String text, double warnings) {
    MergePatch.of(original).set(text, "data", KEY).apply(cluster.sandbox().client());
    eventually(() ->
        assertThat(cluster.sandbox().metric("merapi_configuration_warnings")).hasValue(warnings));
  }
}
