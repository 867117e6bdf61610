package io.merapi.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Answers that a real API server gives only now and then. The drill meets them by chance. */
class WatchesTest {
  private static final String STATUS =
      "{\"apiVersion\": \"v1\", \"kind\": \"Status\", \"status\": \"Failure\", \"code\": %d}";

  private final Vertx vertx = Vertx.vertx();
  private final Queue<Consumer<HttpServerRequest>> lists = new ConcurrentLinkedQueue<>();
  private final Queue<Consumer<HttpServerRequest>> streams = new ConcurrentLinkedQueue<>();
  private volatile boolean isWatching;

  @AfterEach
  void stop() {
    vertx.close().await();
  }

  @Test
  void aWatchOutlastsThrottlingAndExpiryAndMissesNoDeletion(@TempDir Path folder)
      throws IOException {
    lists.addAll(List.of(refusal(429), listOf("gone"), refusal(429), refusal(503), listOf("new")));
    streams.addAll(List.of(WatchesTest::expire, refusal(429)));
    Queue<String> heard = new ConcurrentLinkedQueue<>();

    try (KubernetesClient client = Clients.connect(serve(folder));
        Watches watches = new Watches(client)) {
      watches
          .of(Node.class)
          .listen((before, after) ->
              heard.add(after == null ? "-" + Watch.key(before) : "+" + Watch.key(after)));
      watches.start();

      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(
              () -> assertThat(heard).containsExactlyInAnyOrder("+gone", "-gone", "+new"));
      await().atMost(Duration.ofMinutes(1)).until(() -> isWatching);
    }
  }

  @Test
  void aWatchThatIsCutOffGoesOnFromItsLastWholeEvent(@TempDir Path folder) throws IOException {
    String events =
        IntStream.rangeClosed(2, 5001).mapToObj(WatchesTest::added).collect(Collectors.joining());
    CompletableFuture<String> resumedFrom = new CompletableFuture<>();
    lists.add(listOf("first"));
    streams.add(request ->
        request
            .response()
            .setChunked(true)
            .write(events + added(5002).substring(0, 80))
            .onSuccess(_ -> request.response().end()));
    streams.add(request -> resumedFrom.complete(request.getParam("resourceVersion")));

    try (KubernetesClient client = Clients.connect(serve(folder));
        Watches watches = new Watches(client)) {
      Watch<Node> nodes = watches.of(Node.class);
      watches.start();

      assertThat(resumedFrom).succeedsWithin(Duration.ofMinutes(1)).isEqualTo("5001");
      assertThat(nodes.list())
          .hasSize(5001)
          .allMatch(node -> node.getMetadata().getManagedFields().isEmpty());
    }
  }

  @Test
  void rereadingTellsOfUnchangedObjectsToo(@TempDir Path folder) throws IOException {
    lists.addAll(List.of(listOf("same"), listOf("same")));
    Queue<String> heard = new ConcurrentLinkedQueue<>();

    try (KubernetesClient client = Clients.connect(serve(folder));
        Watches watches = new Watches(client)) {
      watches.of(Node.class).listen((_, after) -> heard.add(Watch.key(after)));
      watches.start();
      watches.reread(Node.class);

      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(() -> assertThat(heard).containsExactly("same", "same"));
    }
  }

  @Test
  void anEventThatCannotBeReadLeadsToANewList(@TempDir Path folder) throws IOException {
    lists.addAll(List.of(listOf("old"), listOf("mended")));
    streams.add(request -> request.response().end("{\"type\": \"ADDED\", \"object\": {}}"));

    try (KubernetesClient client = Clients.connect(serve(folder));
        Watches watches = new Watches(client)) {
      Watch<Node> nodes = watches.of(Node.class);
      watches.start();

      await().atMost(Duration.ofMinutes(1)).until(() -> nodes.get("mended").isPresent());
    }
  }

  @Test
  void aPatchKeepsToItsClientsOwnTimeOut(@TempDir Path folder) throws IOException {
    lists.add(_ -> {});
    Node node = new NodeBuilder().withNewMetadata().withName("slow").endMetadata().build();

    try (KubernetesClient client = Clients.connect(serve(folder))) {
      KubernetesClient hasty = Clients.withoutRetries(client, Duration.ofMillis(200));

      assertThat(CompletableFuture.runAsync(() -> MergePatch.of(node).apply(hasty)))
          .failsWithin(Duration.ofSeconds(45))
          .withThrowableOfType(ExecutionException.class)
          .withCauseInstanceOf(KubernetesClientException.class);
    }
  }

  private static String added(int version) {
    return """
    {"type": "ADDED", "object": {"metadata": {"name": "n%d", "uid": "%<d", "resourceVersion": "%<d", "managedFields": [{"manager": "kubelet"}]}}}
    """
        .formatted(version);
  }

  private Path serve(Path folder) throws IOException {
    int port =
        vertx
            .createHttpServer()
            .requestHandler(this::answer)
            .listen(0, "127.0.0.1")
            .await()
            .actualPort();
    return Files.writeString(
        folder.resolve("kubeconfig"),
        """
        current-context: test
        contexts: [{name: test, context: {cluster: test}}]
        clusters: [{name: test, cluster: {server: "http://127.0.0.1:%d"}}]
        """
            .formatted(port));
  }

  private void answer(HttpServerRequest request) {
    if (request.path().equals("/version")) {
      request.response().end("{}");
    } else if (request.getParam("watch") == null) {
      lists.remove().accept(request);
    } else if (streams.isEmpty()) {
      request.response().setChunked(true).writeHead().onSuccess(_ -> isWatching = true);
    } else {
      streams.remove().accept(request);
    }
  }

  private static Consumer<HttpServerRequest> refusal(int code) {
    return request -> request.response().setStatusCode(code).end(STATUS.formatted(code));
  }

  private static Consumer<HttpServerRequest> listOf(String node) {
    return request ->
        request
            .response()
            .end(
                """
                {"apiVersion": "v1", "kind": "NodeList", "metadata": {"resourceVersion": "1"},
                 "items": [{"metadata": {"name": "%s", "uid": "%1$s", "resourceVersion": "1"}}]}
                """
                    .formatted(node));
  }

  private static void expire(HttpServerRequest request) {
    String event = "{\"type\": \"ERROR\", \"object\": " + STATUS.formatted(410) + "}";
    request.response().end(event);
  }
}
