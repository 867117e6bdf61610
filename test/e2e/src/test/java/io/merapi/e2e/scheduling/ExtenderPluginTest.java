package io.merapi.e2e.scheduling;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Workloads.priorityClass;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.e2e.fixture.Reconfiguration;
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
  private static final String CONFIGURATION =
      """
      actions: enqueue, allocate, preempt
      tiers:
        - plugins:
            - name: gang
            - name: priority
            - name: extender
              arguments:
                extender.urlPrefix: http://127.0.0.1:%d
                extender.httpTimeout: 20s
                extender.managedResources: [nvidia.com/gpu]
                extender.predicateVerb: predicate
                extender.prioritizeVerb: prioritize
                extender.preemptableVerb: preemptable
                extender.allocateFuncVerb: allocate
      """;

  private final Cluster cluster;
  private final Reconfiguration configuration;
  private final HttpServer service;
  private final List<String> allocations = new CopyOnWriteArrayList<>();
  private volatile Set<String> hot = Set.of("c");

  ExtenderPluginTest(Cluster cluster) throws IOException {
    this.cluster = cluster;
    configuration = new Reconfiguration(cluster);
    service = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    service.createContext("/", this::answer);
    service.start();
    configuration.use(CONFIGURATION.formatted(service.getAddress().getPort()));
  }

  @AfterEach
  void restore() {
    configuration.close();
    service.stop(0);
  }

  @Test
  void podsGoWhereTheServiceSaysAndWaitInItsWords() {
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

  @Test
  void aVictimThatTheServiceVetoesStaysAndAnotherGoes() {
    cluster.create(List.of(priorityClass("middle", 2), priorityClass("high", 3)));
    cluster.create(node("a", "nvidia.com/gpu=2"));
    cluster.submit(Gang.named("guarded").pods(1, "nvidia.com/gpu=1"));
    cluster.submit(Gang.named("plain").priorityClass("middle").pods(1, "nvidia.com/gpu=1"));
    Stream.of("guarded", "plain").forEach(gang -> cluster.awaitRunning(gang, 1));

    cluster.submit(Gang.named("urgent").priorityClass("high").pods(1, "nvidia.com/gpu=1"));

    cluster.awaitRunning("urgent", 1);
    cluster.awaitEvent("urgent", "EvictionRefused", "guarded-0", "does not allow it");
    assertThat(cluster.pods("guarded")).hasSize(1);
    assertThat(cluster.pods("plain")).isEmpty();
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
            case "/preemptable" ->
                call.at("/evictees/0/Name").asString().equals("guarded-0")
                    ? "{\"status\": -1}"
                    : "{\"status\": 1, \"victims\": %s}".formatted(call.path("evictees"));
            default -> {
              allocations.add(call.at("/task/NodeName").asString());
              yield "{}";
            }
          };
      exchange.sendResponseHeaders(200, 0);
      exchange.getResponseBody().write(reply.getBytes(UTF_8));
    }
  }
}
