package io.merapi.kube.http;

import io.merapi.kube.Failures;
import io.merapi.kube.StartupException;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.ServerSSLOptions;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An HTTP server on an event loop of its own. It never cuts a call for being slow to answer. */
public final class WebServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WebServer.class);
  private static final Duration TLS_CHECK_PERIOD = Duration.ofSeconds(2);
  // A gang's bind calls all connect in the same moment.
  private static final int ACCEPT_BACKLOG = 4096;

  private final Vertx vertx;
  private final HttpServer server;
  private final @Nullable Thread tlsReloader;

  private WebServer(Vertx vertx, HttpServer server, @Nullable Thread tlsReloader) {
    this.vertx = vertx;
    this.server = server;
    this.tlsReloader = tlsReloader;
  }

  /**
   * Returns once the server listens. TLS files are read again whenever they change.
   *
   * @throws StartupException if the port is taken or the TLS files are unusable
   */
  public static WebServer start(Address address, @Nullable Tls tls, Routes routes) {
    Tls.Contents loaded = tls == null ? null : tls.read();
    Vertx vertx =
        Vertx.vertx(
            new VertxOptions()
                .setEventLoopPoolSize(1)
                .setFileSystemOptions(
                    new FileSystemOptions()
                        .setFileCachingEnabled(false)
                        .setClassPathResolvingEnabled(false)));
    try {
      HttpServer server =
          vertx
              .createHttpServer(options(vertx, loaded))
              .requestHandler(routes.router(vertx))
              .listen(address.port(), address.host())
              .toCompletionStage()
              .toCompletableFuture()
              .join();
      return new WebServer(
          vertx,
          server,
          tls == null
              ? null
              : Thread.startVirtualThread(() -> followTls(vertx, server, tls, loaded)));
    } catch (RuntimeException failure) {
      vertx.close();
      throw new StartupException(
          "cannot listen on "
              + address
              + (tls == null ? "" : " with certificate " + tls.certificate()),
          failure);
    }
  }

  public int port() {
    return server.actualPort();
  }

  @Override
  public void close() {
    if (tlsReloader != null) {
      tlsReloader.interrupt();
    }
    vertx.close().await();
  }

  private static HttpServerOptions options(Vertx vertx, Tls.@Nullable Contents tls) {
    HttpServerOptions options =
        new HttpServerOptions()
            .setAcceptBacklog(ACCEPT_BACKLOG)
            .setTcpKeepAlive(true)
            .setHttp2ClearTextEnabled(false);
    if (tls != null) {
      ServerSSLOptions secure = tls.options(vertx);
      options
          .setSsl(true)
          .setKeyCertOptions(secure.getKeyCertOptions())
          .setTrustOptions(secure.getTrustOptions())
          .setClientAuth(secure.getClientAuth());
    }
    return options;
  }

  private static void followTls(
      Vertx vertx, HttpServer server, Tls tls, Tls.@Nullable Contents initial) {
    Tls.Contents seen = initial;
    String lastProblem = "";
    while (true) {
      try {
        Thread.sleep(TLS_CHECK_PERIOD);
        Tls.Contents current = tls.read();
        if (!current.equals(seen)) {
          server
              .updateSSLOptions(current.options(vertx))
              .toCompletionStage()
              .toCompletableFuture()
              .get();
          seen = current;
          LOG.info("Loaded the new certificate {}", tls.certificate());
        }
        lastProblem = "";
      } catch (InterruptedException _) {
        return;
      } catch (ExecutionException | RuntimeException failure) {
        String problem = Failures.describe(failure);
        if (!problem.equals(lastProblem)) {
          LOG.warn("Keeping the last good certificate of {}: {}", tls.certificate(), problem);
        }
        lastProblem = problem;
      }
    }
  }
}
