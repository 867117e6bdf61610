package io.merapi.kube.http;

import io.merapi.kube.StartupException;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.ServerSSLOptions;
import io.vertx.ext.web.Router;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** An HTTP server on an event loop of its own. It never cuts a call for being slow to answer. */
public final class WebServer implements AutoCloseable {
  // A gang's bind calls all connect in the same moment.
  private static final int ACCEPT_BACKLOG = 4096;
  // Longer than Go's clients keep an idle connection, so that none is closed as they reuse it.
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Vertx vertx;
  private final HttpServer server;
  private final @Nullable Thread tlsFollower;
  private volatile Router router;

  private WebServer(
      Vertx vertx,
      Address address,
      @Nullable Tls tls,
      Routes routes,
      Duration patience,
      boolean compresses) {
    this.vertx = vertx;
    Timeouts timeouts = new Timeouts(vertx, patience);
    router = routes.router(vertx);
    Tls.Contents loaded = tls == null ? null : tls.read();
    try {
      server =
          EventLoops.join(
              vertx
                  .createHttpServer(
                      options(loaded).setCompressionSupported(compresses).setCompressionLevel(1))
                  .connectionHandler(timeouts::noteConnection)
                  .requestHandler(request -> {
                    timeouts.noteRequest(request);
                    router.handle(request);
                  })
                  .listen(address.port(), address.host()));
    } catch (RuntimeException failure) {
      throw new StartupException(
          "cannot listen on " + address + (tls == null ? "" : " with certificate " + tls.origin()),
          failure);
    }
    tlsFollower =
        tls == null
            ? null
            : TlsFollower.start(tls, loaded, files -> server.updateSSLOptions(files.options()));
  }

  /**
   * Returns once the server listens. TLS files are read again whenever they change.
   *
   * @throws StartupException if the port is taken or the TLS files are unusable
   */
  public static WebServer start(Address address, @Nullable Tls tls, Routes routes) {
    return start(address, tls, routes, PATIENCE);
  }

  /** The same, with gzip for the callers that ask for it. */
  public static WebServer startCompressing(Address address, @Nullable Tls tls, Routes routes) {
    return start(address, tls, routes, PATIENCE, true);
  }

  static WebServer start(Address address, @Nullable Tls tls, Routes routes, Duration patience) {
    return start(address, tls, routes, patience, false);
  }

  private static WebServer start(
      Address address, @Nullable Tls tls, Routes routes, Duration patience, boolean compresses) {
    Vertx vertx = EventLoops.single();
    try {
      return new WebServer(vertx, address, tls, routes, patience, compresses);
    } catch (RuntimeException failure) {
      vertx.close();
      throw failure;
    }
  }

  /** Answers with other routes from now on. Calls under way are not disturbed. */
  public void serve(Routes routes) {
    router = routes.router(vertx);
  }

  public int port() {
    return server.actualPort();
  }

  @Override
  public void close() {
    if (tlsFollower != null) {
      tlsFollower.interrupt();
    }
    vertx.close().await();
  }

  private static HttpServerOptions options(Tls.@Nullable Contents tls) {
    HttpServerOptions options =
        new HttpServerOptions()
            .setAcceptBacklog(ACCEPT_BACKLOG)
            .setTcpKeepAlive(true)
            .setHttp2ClearTextEnabled(false);
    if (tls != null) {
      ServerSSLOptions secure = tls.options();
      options
          .setSsl(true)
          .setKeyCertOptions(secure.getKeyCertOptions())
          .setTrustOptions(secure.getTrustOptions())
          .setClientAuth(secure.getClientAuth());
    }
    return options;
  }
}
