package io.merapi.kube.http;

import io.merapi.kube.Failures;
import io.merapi.kube.http.Routes.Reply;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientAgent;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.ClientSSLOptions;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Passes JSON calls on to a peer, and waits as long as the caller does. Each end shows the other a
 * certificate of the same authority.
 */
public final class Forwarder implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Forwarder.class);
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(3);
  // A held call keeps its connection, and must never wait for that of another. So, every port.
  private static final int MAX_CONNECTIONS = 65_536;

  private final Vertx vertx = EventLoops.single();
  private final Thread tlsFollower;
  private volatile ClientSSLOptions tls;
  private volatile @Nullable Link link;
  private volatile String lastProblem = "";

  private record Link(Address peer, HttpClientAgent client) {}

  public Forwarder(Tls files) {
    Tls.Contents loaded = files.read();
    tls = loaded.peerOptions();
    tlsFollower =
        TlsFollower.start(
            files,
            loaded,
            changed -> {
              tls = changed.peerOptions();
              return Future.succeededFuture();
            });
  }

  /** Calls to the last peer fail at once, for it may hang. With no peer, all get 503. */
  public synchronized void pointAt(@Nullable Address peer) {
    Link old = link;
    link = peer == null ? null : new Link(peer, newClient());
    if (old != null) {
      old.client().close();
    }
  }

  public Routes routes(int maxBodyBytes) {
    return new Routes().postAnywhere(maxBodyBytes, this::forward);
  }

  /** Makes a call of its own, and gives up after so long. */
  public Reply post(String path, String json, Duration patience) {
    return forward(
        path,
        Buffer.buffer(json),
        new CompletableFuture<>()
            .completeOnTimeout(true, patience.toMillis(), TimeUnit.MILLISECONDS));
  }

  @Override
  public void close() {
    tlsFollower.interrupt();
    vertx.close().await();
  }

  private HttpClientAgent newClient() {
    return vertx.createHttpClient(
        new HttpClientOptions()
            .setVerifyHost(false)
            .setTcpKeepAlive(true)
            .setConnectTimeout((int) CONNECT_TIMEOUT.toMillis()),
        new PoolOptions().setHttp1MaxSize(MAX_CONNECTIONS));
  }

  private Reply forward(String path, Buffer body, CompletionStage<?> hungUp) {
    Link current = link;
    if (current == null) {
      return Reply.text(503, "no replica is ready to answer");
    }
    RequestOptions options =
        new RequestOptions()
            .setMethod(HttpMethod.POST)
            .setHost(current.peer().host())
            .setPort(current.peer().port())
            .setURI(path)
            .setSsl(true)
            .setSslOptions(tls)
            .putHeader(HttpHeaders.CONTENT_TYPE, "application/json");
    try {
      Reply reply =
          EventLoops.join(
              current.client().request(options).compose(request -> send(request, body, hungUp)));
      lastProblem = "";
      return reply;
    } catch (CompletionException | IllegalStateException failure) {
      String problem =
          "cannot pass a call on to %s: %s".formatted(current.peer(), Failures.describe(failure));
      if (!hungUp.toCompletableFuture().isDone() && !problem.equals(lastProblem)) {
        lastProblem = problem;
        LOG.warn("This replica {}", problem);
      }
      return Reply.text(502, problem);
    }
  }

  private static Future<Reply> send(
      HttpClientRequest request, Buffer body, CompletionStage<?> hungUp) {
    Future<Reply> reply = request.send(body).compose(Forwarder::read);
    var _ = hungUp.thenRun(request::reset);
    return reply;
  }

  private static Future<Reply> read(HttpClientResponse response) {
    String type =
        Objects.requireNonNullElse(response.getHeader(HttpHeaders.CONTENT_TYPE), "text/plain");
    return response.body().map(body -> new Reply(response.statusCode(), type, body.toString()));
  }
}
