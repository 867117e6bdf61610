package io.merapi.server.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.merapi.engine.spec.MeasuredLoad;
import io.merapi.translate.configuration.MetricsSource;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The sources' formats and their failures. A real Prometheus is in the end-to-end tests. */
class LoadPollerTest {
  private static final Duration WINDOW = Duration.ofMinutes(10);
  private static final List<String> NODES = List.of("a", "b");

  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final CountDownLatch finished = new CountDownLatch(1);
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final MetricsSource settings =
      new MetricsSource(
          MetricsSource.Type.PROMETHEUS,
          URI.create("http://127.0.0.1:%d/prefix".formatted(server.getAddress().getPort())),
          Duration.ofSeconds(30),
          WINDOW,
          false,
          "me:secret",
          "beats-*",
          "host.name");
  private final Endpoint endpoint = new Endpoint(settings, Duration.ofSeconds(20));
  private volatile UnaryOperator<String> answer = _ -> "";
  private volatile int status = 200;
  private Instant now = Instant.parse("2027-01-01T00:00:00Z");

  LoadPollerTest() throws IOException {
    server.createContext("/", this::serve);
    server.start();
  }

  @AfterEach
  void stop() {
    finished.countDown();
    endpoint.close();
    server.stop(0);
  }

  @Test
  void prometheusIsAskedAboutEscapedNamesAndMayAnswerWithPorts() throws InterruptedException {
    answer =
        query ->
            vector(
                "a:9100", query.contains("time()") ? "7" : query.contains("cpu") ? "0.9" : "0.25");
    LoadPoller.Outcome outcome = prometheus().poll(List.of("a", "b.c\"})|.*"));
    assertThat(outcome.loads())
        .isEqualTo(Map.of("a", new MeasuredLoad(0.9, 0.25, now.toEpochMilli() - 7_000)));
    assertThat(requests.getFirst())
        .startsWith("/prefix/api/v1/query Basic bWU6c2VjcmV0")
        .contains(
            "instance=~\"(a|b\\\\x{2e}c\\\\x{22}\\\\x{7d}\\\\x{29}\\\\x{7c}\\\\x{2e}\\\\x{2a})(:[0-9]+)?\"",
            "[600s]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"NaN", "+Inf", "Infinity", "-3", "85", "", "high"})
  void aFigureThatIsNoLoadLeavesItsNodeUnmeasured(String figure) throws InterruptedException {
    answer = query -> vector("a", query.contains("cpu") ? figure : "0.5");
    LoadPoller.Outcome outcome = prometheus().poll(NODES);
    assertThat(outcome.loads()).isEmpty();
    assertThat(outcome.trouble()).startsWith("requests stand in for the load of a, b");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          200 | ''                    | its reply is empty
          200 | <html>                | its reply is not JSON
          200 | [1]                   | its reply is not a JSON object
          200 | {"status": "error"}   | its reply has no list at /data/result
          302 | {}                    | it answers with status 302
          503 | {}                    | it answers with status 503
          """)
  void aBadReplyIsNamed(int code, String body, String words) throws InterruptedException {
    status = code;
    answer = _ -> body;
    assertThat(prometheus().poll(NODES).trouble())
        .contains("cannot be read from prometheus at 127.0.0.1: " + words);
  }

  @Test
  void aReplyThatIsTooLongOrNeverComesIsGivenUp() throws InterruptedException {
    answer = _ -> " ".repeat(5 << 20);
    assertThat(prometheus().poll(NODES).trouble()).contains("its reply is over 4 MiB");

    answer = _ -> awaitTheEnd();
    try (Endpoint impatient = new Endpoint(settings, Duration.ofMillis(50))) {
      assertThat(pollerOf(new Prometheus(impatient, WINDOW)).poll(NODES).trouble())
          .contains("no whole reply came within 50 ms");
    }
  }

  @Test
  void theLastFiguresOutliveAnOutageByFiveMinutes() throws InterruptedException {
    answer = query -> vector("a", query.contains("time()") ? "0" : "0.5");
    LoadPoller poller = prometheus();
    assertThat(poller.poll(List.of("a")).trouble()).isNull();

    server.stop(0);
    now = now.plus(Duration.ofMinutes(5));
    assertThat(poller.poll(List.of("a")))
        .matches(outcome -> outcome.hasFailed() && outcome.loads().size() == 1);
    now = now.plusSeconds(1);
    assertThat(poller.poll(List.of("a")).trouble())
        .contains("it cannot be reached", "requests stand in for the load of a");
  }

  @Test
  void aSourceThatFailsHalfwayIsAskedAboutTheRestNext() throws InterruptedException {
    List<String> many = IntStream.range(0, 250).mapToObj(index -> "n" + index).toList();
    status = 500;
    LoadPoller poller = prometheus();
    var _ = poller.poll(many);
    var _ = poller.poll(many);
    assertThat(requests).hasSize(2).last().asString().contains("(n100|");
  }

  @Test
  void elasticsearchIsAskedOnceForAllNodes() throws InterruptedException {
    answer =
        _ ->
            """
            {"aggregations": {"nodes": {"buckets": [
              {"key": "a", "cpu": {"value": 0.5}, "memory": {"value": 0.25}, "latest": {"value": %d}},
              {"key": "b", "cpu": {"value": null}, "memory": {"value": 0.25}, "latest": {"value": 9e99}}]}}}\
            """
                .formatted(now.toEpochMilli() - 1);
    assertThat(pollerOf(new Elasticsearch(endpoint, settings)).poll(NODES).loads())
        .isEqualTo(Map.of("a", new MeasuredLoad(0.5, 0.25, now.toEpochMilli() - 1)));
    assertThat(requests)
        .singleElement()
        .asString()
        .contains(
            "/prefix/beats-*/_search", "{\"terms\":{\"host.name\":[\"a\",\"b\"]}}", "now-600s");
  }

  @Test
  void anAdapterMayServeOnlyTheOlderVersion() throws InterruptedException {
    Aggregated api =
        path ->
            path.contains("v1beta2")
                ? null
                : json(
                    """
                    {"items": [{"describedObject": {"name": "a"}, "timestamp": "%s", "value": "%s"},
                      {"describedObject": {"name": "b"}, "timestamp": "2020-01-01T00:00:00Z", "value": "1"}]}\
                    """
                        .formatted(
                            now, path.endsWith("/nodes/*/node_cpu_usage_avg") ? "750m" : "0.5"));
    assertThat(pollerOf(new CustomMetrics(api)).poll(NODES).loads())
        .isEqualTo(Map.of("a", new MeasuredLoad(0.75, 0.5, now.toEpochMilli())));
    assertThat(pollerOf(new CustomMetrics(_ -> null)).poll(NODES).trouble())
        .contains("does not serve the node metric");
  }

  @Test
  void theSamplesOfMetricsServerAreAveragedOverTheWindow() throws InterruptedException {
    Node node =
        new NodeBuilder()
            .withNewMetadata()
            .withName("a")
            .endMetadata()
            .withNewStatus()
            .addToCapacity("cpu", new Quantity("4"))
            .addToCapacity("memory", new Quantity("4Gi"))
            .endStatus()
            .build();
    Deque<String> samples = new ArrayDeque<>(List.of("4000000000n", "1", "junk", "0"));
    Aggregated api =
        _ ->
            json(
                """
                {"items": [{"metadata": {"name": "a"}, "timestamp": "%s", "usage": {"cpu": "%s", "memory": "1048576Ki"}}]}\
                """
                    .formatted(now, samples.remove()));
    LoadPoller poller = pollerOf(new MetricsServer(api, _ -> Optional.of(node), WINDOW));
    List<Double> averages = new ArrayList<>();
    while (!samples.isEmpty()) {
      poller.poll(NODES).loads().values().forEach(load -> averages.add(load.cpu()));
      now = now.plus(Duration.ofMinutes(4));
    }
    assertThat(averages).containsExactly(1.0, 0.625, 0.125);
  }

  private LoadPoller prometheus() {
    return pollerOf(new Prometheus(endpoint, WINDOW));
  }

  private LoadPoller pollerOf(Source source) {
    return new LoadPoller(settings, source, () -> now);
  }

  private static JsonNode json(String text) throws IOException {
    return Replies.parse(text.getBytes(UTF_8));
  }

  private static String vector(String instance, String value) {
    return "{\"data\": {\"result\": [{\"metric\": {\"instance\": \"%s\"}, \"value\": [0, \"%s\"]}]}}"
        .formatted(instance, value);
  }

  private String awaitTheEnd() {
    try {
      finished.await();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    return "";
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      String body =
          URLDecoder.decode(new String(exchange.getRequestBody().readAllBytes(), UTF_8), UTF_8);
      requests.add(
          "%s %s %s"
              .formatted(
                  exchange.getRequestURI(),
                  exchange.getRequestHeaders().getFirst("Authorization"),
                  body));
      byte[] reply = answer.apply(body).getBytes(UTF_8);
      exchange.sendResponseHeaders(status, 0);
      exchange.getResponseBody().write(reply);
    }
  }
}
