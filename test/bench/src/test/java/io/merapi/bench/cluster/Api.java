package io.merapi.bench.cluster;

import io.fabric8.kubernetes.client.Config;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientAgent;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.net.PemTrustOptions;
import java.net.URI;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A client that costs as little as can be, as it shares the cores with what it measures. */
final class Api implements AutoCloseable {
  /** As many as Merapi has in flight. */
  private static final int PARALLEL_WRITES = 64;

  private static final String JSON = "application/json";
  private static final String PROTOBUF = "application/vnd.kubernetes.protobuf";

  private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
  private final HttpClientAgent client;
  private final String token;
  private final AtomicLong writes = new AtomicLong();

  record Write(HttpMethod method, String path, String body) {}

  Api(Config config) {
    URI server = URI.create(config.getMasterUrl());
    Buffer authority = Buffer.buffer(Base64.getDecoder().decode(config.getCaCertData()));
    token = config.getAutoOAuthToken();
    client =
        vertx.createHttpClient(
            new HttpClientOptions()
                .setDefaultHost(server.getHost())
                .setDefaultPort(server.getPort())
                .setSsl(true)
                .setTrustOptions(new PemTrustOptions().addCertValue(authority)),
            new PoolOptions().setHttp1MaxSize(2 * PARALLEL_WRITES));
  }

  /** How many writes it has sent. */
  long writes() {
    return writes.get();
  }

  Future<Buffer> send(Write write) {
    writes.incrementAndGet();
    String type = write.method().equals(HttpMethod.PATCH) ? "application/merge-patch+json" : JSON;
    // The answer is not read, so it may as well be the cheapest to write.
    return request(write.method(), write.path(), PROTOBUF + "," + JSON)
        .compose(request ->
            request.putHeader("Content-Type", type).send(write.body()).compose(Api::bodyOf));
  }

  /** Sends a write for each item, several at a time, and waits for them all. */
  <T> void sendAll(List<T> items, Function<T, Write> writeOf) {
    Semaphore permits = new Semaphore(PARALLEL_WRITES);
    AtomicReference<Throwable> failure = new AtomicReference<>();
    for (T item : items) {
      permits.acquireUninterruptibly();
      send(writeOf.apply(item)).onFailure(failure::set).onComplete(_ -> permits.release());
    }
    permits.acquireUninterruptibly(PARALLEL_WRITES);
    if (failure.get() != null) {
      throw new IllegalStateException("a write failed: " + failure.get(), failure.get());
    }
  }

  String text(String path) {
    return request(HttpMethod.GET, path, JSON + ",text/plain")
        .compose(request -> request.send().compose(Api::bodyOf))
        .await()
        .toString();
  }

  JsonNode json(String path) {
    return JsonMapper.shared().readTree(text(path));
  }

  /** It rises by one with every change that is stored, of whatever kind. */
  long revision() {
    return Long.parseLong(
        json("/api/v1/namespaces?limit=1").at("/metadata/resourceVersion").asString());
  }

  /** Opens a watch whose events come as frames of protobuf. */
  Future<HttpClientResponse> watch(String path) {
    return request(HttpMethod.GET, path, PROTOBUF + ";stream=watch")
        .compose(HttpClientRequest::send);
  }

  @Override
  public void close() {
    vertx.close().await();
  }

  private Future<HttpClientRequest> request(HttpMethod method, String path, String accepted) {
    return client
        .request(method, path)
        .map(request ->
            request.putHeader("Authorization", "Bearer " + token).putHeader("Accept", accepted));
  }

  private static Future<Buffer> bodyOf(HttpClientResponse response) {
    return response
        .body()
        .compose(body ->
            response.statusCode() < 300
                ? Future.succeededFuture(body)
                : Future.failedFuture(response.request().getURI() + ": " + body));
  }
}
