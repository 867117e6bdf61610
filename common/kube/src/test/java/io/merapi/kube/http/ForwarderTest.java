package io.merapi.kube.http;

import static io.merapi.kube.http.Certificates.FIRST;
import static io.merapi.kube.http.Certificates.SECOND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class ForwarderTest {
  private static final Address ANY_PORT = new Address("127.0.0.1", 0);
  private static final int LIMIT = 1000;

  @TempDir Path directory;
  private final HttpClient client = HttpClient.newHttpClient();
  private final BlockingQueue<CompletionStage<?>> held = new LinkedBlockingQueue<>();
  private final CountDownLatch release = new CountDownLatch(1);
  private WebServer leader;
  private WebServer standby;
  private Forwarder forwarder;

  @AfterEach
  void stop() {
    release.countDown();
    client.shutdownNow();
    standby.close();
    forwarder.close();
    leader.close();
  }

  @Test
  void answersAndRefusalsComeBackAsTheyAre() throws Exception {
    start(FIRST, FIRST);

    assertThat(post("/echo", "[\"é\"]").join().body()).isEqualTo("[\"é\"]");
    assertThat(post("/echo", "[").join().statusCode()).isEqualTo(400);
    assertThat(post("/other", "1").join().statusCode()).isEqualTo(404);
  }

  @Test
  void aWholeGangsCallsAreHeldAtOnce() throws Exception {
    start(FIRST, FIRST);

    List<CompletableFuture<HttpResponse<String>>> calls = new ArrayList<>();
    while (calls.size() < 20) {
      calls.add(post("/hold", "" + calls.size()));
      held.take();
    }
    release.countDown();

    assertThat(calls)
        .extracting(call -> Integer.parseInt(call.join().body()))
        .containsExactlyElementsOf(IntStream.range(0, 20).boxed().toList());
  }

  @Test
  void theLeaderHearsThatTheCallerHasLeft() throws Exception {
    start(FIRST, FIRST);
    var _ = post("/hold", "1");
    CompletionStage<?> hungUp = held.take();

    client.shutdownNow();

    assertThat(hungUp).succeedsWithin(Duration.ofMinutes(1));
  }

  @Test
  void callsToALeaderThatHangsEndWithItsTerm() throws Exception {
    start(FIRST, FIRST);
    var call = post("/hold", "1");
    held.take();

    forwarder.pointAt(null);

    assertThat(call.join().statusCode()).isEqualTo(502);
    assertThat(post("/echo", "1").join().statusCode()).isEqualTo(503);
  }

  @Test
  void aLeaderOfAnotherAuthorityIsNotTrusted() throws Exception {
    start(FIRST, SECOND);

    assertThat(post("/echo", "1").join().statusCode()).isEqualTo(502);
  }

  @Test
  void aStrangerIsRefusedUntilItsFilesAreReplaced() throws Exception {
    start(SECOND, FIRST);
    assertThat(post("/echo", "1").join().statusCode()).isEqualTo(502);

    Certificates.files(directory.resolve("standby"), FIRST, FIRST, FIRST);

    await().forever().until(() -> post("/echo", "1").join().statusCode() == 200);
  }

  private void start(KeyStore identity, KeyStore trusted) throws Exception {
    Routes verbs =
        new Routes()
            .post("/echo", Object.class, LIMIT, (request, _) -> request)
            .post(
                "/hold",
                Object.class,
                LIMIT,
                (request, hungUp) -> {
                  held.add(hungUp);
                  release.await();
                  return request;
                });
    leader =
        WebServer.start(
            ANY_PORT, Certificates.files(directory.resolve("leader"), FIRST, FIRST, FIRST), verbs);
    forwarder =
        new Forwarder(
            Certificates.files(directory.resolve("standby"), identity, identity, trusted));
    forwarder.pointAt(new Address("localhost", leader.port()));
    standby = WebServer.start(ANY_PORT, null, forwarder.routes(LIMIT));
  }

  private CompletableFuture<HttpResponse<String>> post(String path, String body) {
    URI uri = URI.create("http://127.0.0.1:" + standby.port() + path);
    return client.sendAsync(
        HttpRequest.newBuilder(uri).POST(BodyPublishers.ofString(body)).build(),
        BodyHandlers.ofString());
  }
}
