package io.merapi.kube.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.merapi.kube.StartupException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WebServerTest {
  private static final Address ANY_PORT = new Address("127.0.0.1", 0);
  private static final int LIMIT = 1000;
  private static final String WHOLE_REQUEST =
      "POST /count HTTP/1.1\r\nHost: here\r\nContent-Length: 2\r\n\r\n{}";

  private final HttpClient client = HttpClient.newHttpClient();
  private WebServer server;

  record Count(int value) {}

  @AfterEach
  void stop() {
    client.shutdownNow();
    server.close();
  }

  private void serve(Routes.JsonHandler<Count> handler) {
    server =
        WebServer.start(ANY_PORT, null, new Routes().post("/count", Count.class, LIMIT, handler));
  }

  private CompletableFuture<HttpResponse<String>> send(
      String method, String path, BodyPublisher body) {
    URI uri = URI.create("http://127.0.0.1:" + server.port() + path);
    return client.sendAsync(
        HttpRequest.newBuilder(uri).method(method, body).timeout(Duration.ofSeconds(60)).build(),
        BodyHandlers.ofString());
  }

  private HttpResponse<String> get(String path) {
    return send("GET", path, BodyPublishers.noBody()).join();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          POST | /count | {"Value": 2, "other": 1} | 200 | {"value":3}
          POST | /count | {"value": -1}            | 400 | negative
          POST | /count | {"value": []}            | 400 | at .value
          POST | /count | {"value"                 | 400 | end-of-input
          POST | /count | {} {}                    | 400 | Trailing token
          POST | /count | null                     | 400 | no body
          POST | /count | ''                       | 400 | no body
          POST | /count | {"value": 2147483647}    | 500 | overflow
          POST | /other | {}                       | 404 | nothing is served
          PUT  | /count | {}                       | 405 | ''
          """)
  void answersOrSaysWhyNot(String method, String path, String body, int status, String answer) {
    serve((count, _) -> {
      if (count.value() < 0) {
        throw new BadRequestException("negative");
      }
      return new Count(Math.incrementExact(count.value()));
    });
    HttpResponse<String> response = send(method, path, BodyPublishers.ofString(body)).join();
    assertThat(response.statusCode()).isEqualTo(status);
    assertThat(response.body()).contains(answer);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void oversizedBodyIsRefused(boolean chunked) {
    serve((count, _) -> count);
    byte[] bytes = new byte[100 * LIMIT];
    BodyPublisher body =
        chunked
            ? BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(bytes))
            : BodyPublishers.ofByteArray(bytes);
    assertThat(send("POST", "/count", body).join().statusCode()).isEqualTo(413);
  }

  @Test
  void holdsAThousandCallsAtOnce() {
    CountDownLatch everyone = new CountDownLatch(1000);
    serve((_, _) -> {
      everyone.countDown();
      return everyone.await(60, TimeUnit.SECONDS);
    });
    var calls =
        Stream.generate(() -> send("POST", "/count", BodyPublishers.ofString("{}")))
            .limit(1000)
            .toList();
    assertThat(calls).allMatch(call -> call.join().body().equals("true"));
  }

  @Test
  void handlerLearnsThatTheCallerHungUp() throws Exception {
    CompletableFuture<CompletionStage<?>> arrived = new CompletableFuture<>();
    serve((_, hungUp) -> {
      arrived.complete(hungUp);
      return hungUp.toCompletableFuture().join();
    });
    send("POST", "/count", BodyPublishers.ofString("{}"));
    CompletionStage<?> hungUp = arrived.get(10, TimeUnit.SECONDS);
    assertThat(hungUp).isNotDone();
    client.shutdownNow();
    assertThat(hungUp).succeedsWithin(Duration.ofSeconds(10));
  }

  @Test
  void takenPortIsNamed() {
    serve((count, _) -> count);
    Address taken = new Address("127.0.0.1", server.port());
    assertThatThrownBy(() -> WebServer.start(taken, null, new Routes()))
        .isInstanceOf(StartupException.class)
        .hasMessageContainingAll(taken.toString(), "in use");
  }

  @Test
  void probesFollowTheirSuppliers() {
    AtomicBoolean ready = new AtomicBoolean();
    server = WebServer.start(ANY_PORT, null, Monitoring.health(() -> true, ready::get));
    assertThat(get("/healthz").statusCode()).isEqualTo(200);
    assertThat(get("/readyz").statusCode()).isEqualTo(503);
    ready.set(true);
    assertThat(get("/readyz").statusCode()).isEqualTo(200);
  }

  @Test
  void metricsAreServedForPrometheus() {
    var registry = Monitoring.newRegistry();
    registry.counter("binds").increment(3);
    server = WebServer.start(ANY_PORT, null, Monitoring.metrics(registry, () -> {}));
    assertThat(get("/metrics").body()).contains("binds_total 3.0", "jvm_memory_used_bytes");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "POST /count HTTP/1.1\r\nHo",
        "POST /count HTTP/1.1\r\nHost: here\r\nContent-Length: 2\r\n\r\n{",
        WHOLE_REQUEST
      })
  void aCallerThatFallsSilentIsCutOff(String sent) throws IOException {
    Routes routes = new Routes().post("/count", Count.class, LIMIT, (count, _) -> count);
    server = WebServer.start(ANY_PORT, null, routes, Duration.ofMillis(200));

    assertThatCode(() -> awaitCutOff(sent)).doesNotThrowAnyException();
  }

  @Test
  void aHeldCallOutlastsBothThePatienceAndItsRoutes() throws Exception {
    CompletableFuture<Count> arrived = new CompletableFuture<>();
    CompletableFuture<Count> answer = new CompletableFuture<>();
    Routes.JsonHandler<Count> hold =
        (count, _) -> {
          arrived.complete(count);
          return answer.get();
        };
    Routes routes = new Routes().post("/count", Count.class, LIMIT, hold);
    server = WebServer.start(ANY_PORT, null, routes, Duration.ofSeconds(3));
    try (Socket held = connect(WHOLE_REQUEST)) {
      arrived.get(1, TimeUnit.MINUTES);

      server.serve(Routes.unavailable("gone"));
      awaitCutOff("");
      answer.complete(new Count(1));

      assertThat(held.getInputStream().readNBytes(12)).asString().isEqualTo("HTTP/1.1 200");
    }
    try (Socket later = connect(WHOLE_REQUEST)) {
      assertThat(later.getInputStream().readNBytes(12)).asString().isEqualTo("HTTP/1.1 503");
    }
  }

  private Socket connect(String sent) throws IOException {
    Socket socket = new Socket("127.0.0.1", server.port());
    socket.setSoTimeout(60_000);
    socket.getOutputStream().write(sent.getBytes(StandardCharsets.UTF_8));
    return socket;
  }

  private void awaitCutOff(String sent) throws IOException {
    try (Socket socket = connect(sent)) {
      var _ = socket.getInputStream().readAllBytes();
    } catch (SocketException _) {
      // A reset is a cut too. A time-out is another exception.
    }
  }
}
