package io.merapi.kubelet;

import io.grpc.Attributes;
import io.grpc.Server;
import io.grpc.ServerTransportFilter;
import io.grpc.stub.StreamObserver;
import io.merapi.kubelet.wire.registry.Introduction;
import io.merapi.kubelet.wire.registry.Nothing;
import io.merapi.kubelet.wire.registry.Outcome;
import io.merapi.kubelet.wire.registry.RegistrationGrpc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves a DRA driver to the kubelet. The kubelet finds the registration socket by itself, also
 * after a restart, and then stays connected to the driver's own socket.
 */
public final class DraPlugin implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(DraPlugin.class);
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final Attributes.Key<Object> CONNECTION = Attributes.Key.create("connection");

  private final String driver;
  private final Path serviceSocket;
  private final Path registrationSocket;
  private final ClaimService claims;
  private final Set<Object> connections = ConcurrentHashMap.newKeySet();
  private @Nullable Server service;
  private @Nullable Server registration;
  private Instant lastHope = Instant.MIN;
  private volatile Optional<String> failure = Optional.of("the driver is starting");

  /** The kubelet's directory must have the same path here and on the host. */
  public DraPlugin(Path kubeletDirectory, String driver, ClaimHandler handler) {
    this.driver = driver;
    Path root = kubeletDirectory.toAbsolutePath();
    serviceSocket = root.resolve("plugins", driver, "dra.sock");
    registrationSocket = root.resolve("plugins_registry", driver + "-reg.sock");
    claims = new ClaimService(handler);
  }

  /**
   * Makes the sockets, and makes them anew if they are gone or the kubelet overlooks them. Call it
   * every few seconds.
   */
  public synchronized void serve(Instant now) {
    if (trouble().isEmpty()) {
      lastHope = now;
    }
    try {
      boolean unreachable = service == null || !Files.exists(serviceSocket);
      if (unreachable) {
        stop(service);
        Files.createDirectories(serviceSocket.getParent());
        service = UnixSockets.serve(serviceSocket, claims, new ConnectionCounter());
      }
      if (unreachable
          || !Files.exists(registrationSocket)
          || lastHope.plus(PATIENCE).isBefore(now)) {
        stop(registration);
        failure = Optional.of("it has not asked");
        lastHope = now;
        registration = UnixSockets.serve(registrationSocket, new RegistrationService());
      }
    } catch (IOException cause) {
      failure = Optional.of(Objects.requireNonNullElse(cause.getCause(), cause).toString());
    }
  }

  /** Why the kubelet would not call the driver now, if so. */
  public Optional<String> trouble() {
    return failure
        .or(() -> connections.isEmpty() ? Optional.of("it is not connected") : Optional.empty())
        .map(cause -> "cannot register with the kubelet at " + registrationSocket + ": " + cause);
  }

  @Override
  public synchronized void close() {
    stop(registration);
    stop(service);
  }

  /** Waits, because a server deletes its socket as it ends, and the next has the same path. */
  private static void stop(@Nullable Server server) {
    try {
      if (server != null) {
        var _ = server.shutdownNow().awaitTermination(PATIENCE.toSeconds(), TimeUnit.SECONDS);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  /** A connection that never got ready is reported as ended too. */
  private final class ConnectionCounter extends ServerTransportFilter {
    @Override
    public Attributes transportReady(Attributes transport) {
      Object connection = new Object();
      connections.add(connection);
      return transport.toBuilder().set(CONNECTION, connection).build();
    }

    @Override
    public void transportTerminated(@Nullable Attributes transport) {
      Optional.ofNullable(transport)
          .map(known -> known.get(CONNECTION))
          .ifPresent(connections::remove);
    }
  }

  private final class RegistrationService extends RegistrationGrpc.RegistrationImplBase {
    @Override
    public void getInfo(Nothing request, StreamObserver<Introduction> reply) {
      reply.onNext(
          Introduction.newBuilder()
              .setType("DRAPlugin")
              .setName(driver)
              .setEndpoint(serviceSocket.toString())
              .addVersions("v1.DRAPlugin")
              .build());
      reply.onCompleted();
    }

    @Override
    public void notifyRegistrationStatus(Outcome outcome, StreamObserver<Nothing> reply) {
      if (outcome.getRegistered()) {
        LOG.info("Registered {} with the kubelet", driver);
      }
      failure = outcome.getRegistered() ? Optional.empty() : Optional.of(outcome.getError());
      reply.onNext(Nothing.getDefaultInstance());
      reply.onCompleted();
    }
  }
}
