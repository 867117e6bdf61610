package io.merapi.server.eviction;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.merapi.engine.spec.PodRef;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The answers that a real API server is hard to provoke into, from a stand-in. */
@Timeout(60)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class LiveEvictionApiTest {
  private static final PodRef POD = new PodRef("first", "team", "worker");

  private final List<String> posts = new CopyOnWriteArrayList<>();
  private final HttpServer server;
  private final KubernetesClient client;
  private final EvictionApi api;
  private volatile int code;
  private volatile String answer;
  private volatile String podMetadata;

  LiveEvictionApiTest() throws IOException {
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0, "/", this::serve);
    server.start();
    Config config =
        new ConfigBuilder(Config.empty())
            .withMasterUrl("http://127.0.0.1:" + server.getAddress().getPort())
            .build();
    client = new KubernetesClientBuilder().withConfig(config).build();
    api = new LiveEvictionApi(client, _ -> Optional.empty(), _ -> true);
  }

  @BeforeEach
  void reset() {
    posts.clear();
    podMetadata = "'uid': 'first'";
  }

  @AfterAll
  void stop() {
    client.close();
    server.stop(0);
  }

  @Test
  void bothCallsNameTheUidAndOnlyTheRehearsalIsADryRun() {
    answerWith(201, "", "");
    assertThat(api.rehearse(POD)).isEmpty();
    assertThat(api.evict(POD)).isEmpty();
    assertThat(posts)
        .allSatisfy(post -> assertThat(post).contains("policy/v1", "{\"uid\":\"first\"}"))
        .extracting(post -> post.split(" ", 2)[0])
        .containsExactly(
            "/api/v1/namespaces/team/pods/worker/eviction?dryRun=All",
            "/api/v1/namespaces/team/pods/worker/eviction");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          429 | FIRM    | budget    | "'causes': [{'reason': 'DisruptionBudget'}]"
          429 | PASSING | budget    | "'causes': [{'reason': 'DisruptionBudget'}], 'retryAfterSeconds': 10"
          429 | PASSING | too many requests                     | "'retryAfterSeconds': 1"
          429 | FIRM    | admission webhook x denied the request | ""
          404 | FIRM    | admission webhook x denied the request | ""
          403 | FIRM    | forbidden                             | ""
          409 | PASSING | the object has been modified          | ""
          500 | FIRM    | more than one PodDisruptionBudget     | ""
          500 | PASSING | etcdserver: request timed out         | ""
          504 | PASSING | timeout                               | ""
          """)
  void aFailureIsSortedAfterOneRequest(int status, Refusal.Kind kind, String why, String details) {
    answerWith(status, why, details);
    assertThat(api.evict(POD)).hasValue(new Refusal(POD, kind, why));
    assertThat(posts).hasSize(1);
  }

  @Test
  void throttlingInPlainTextMayPass() {
    code = 429;
    answer = "Too many requests, please try again later.";
    assertThat(api.evict(POD).map(Refusal::kind)).hasValue(Refusal.Kind.PASSING);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "'uid': 'second'",
        "'uid': 'first', 'deletionTimestamp': '2027-01-04T09:30:00Z'"
      })
  void aPodThatIsGoneReplacedOrTerminatingCountsAsEvicted(String metadata) {
    answerWith(504, "timeout", "");
    podMetadata = metadata;
    assertThat(api.evict(POD)).isEmpty();
  }

  private void answerWith(int status, String message, String details) {
    code = status;
    answer =
        "{'apiVersion': 'v1', 'kind': 'Status', 'code': %d, 'message': '%s', 'details': {%s}}"
            .formatted(status, message, details);
  }

  private void serve(HttpExchange exchange) throws IOException {
    if (exchange.getRequestMethod().equals("POST")) {
      byte[] body = exchange.getRequestBody().readAllBytes();
      posts.add(exchange.getRequestURI() + " " + new String(body, UTF_8));
      exchange.getResponseHeaders().add("Retry-After", "1");
      reply(exchange, code, answer);
    } else if (podMetadata.isEmpty()) {
      reply(exchange, 404, "{}");
    } else {
      reply(
          exchange,
          200,
          "{'apiVersion': 'v1', 'kind': 'Pod', 'metadata': {%s}}".formatted(podMetadata));
    }
  }

  private static void reply(HttpExchange exchange, int status, String body) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(status, 0);
      exchange.getResponseBody().write(body.replace('\'', '"').getBytes(UTF_8));
    }
  }
}
