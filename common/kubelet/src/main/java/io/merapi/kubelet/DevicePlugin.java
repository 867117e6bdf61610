package io.merapi.kubelet;

import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.StatusRuntimeException;
import io.merapi.kubelet.wire.plugin.RegisterRequest;
import io.merapi.kubelet.wire.plugin.RegistrationGrpc;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Offers one resource to the kubelet, and registers again whenever the kubelet has lost it. */
public final class DevicePlugin implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(DevicePlugin.class);
  // A kubelet that has just started fails the pods that it admits before we are back.
  private static final Duration WHILE_ABSENT = Duration.ofMillis(50);
  private static final Duration USUAL_PAUSE = Duration.ofSeconds(1);
  private static final Duration CALL_TIMEOUT = Duration.ofSeconds(15);

  private final Path kubeletSocket;
  private final Path ownSocket;
  private final DeviceHandler handler;
  private final Semaphore news = new Semaphore(0);
  private final Thread keeper = Thread.ofVirtual().name("registration").unstarted(this::keep);

  private String resource = "";
  private List<Device> devices = List.of();
  private @Nullable Session session;
  private volatile String lastFailure = "it has not been asked yet";

  private record Session(String resource, PluginService service, Server server) {}

  /** Does nothing until the first {@link #offer}. */
  public DevicePlugin(Path kubeletDirectory, String socketName, DeviceHandler handler) {
    kubeletSocket = kubeletDirectory.resolve("device-plugins/kubelet.sock");
    ownSocket = kubeletSocket.resolveSibling(socketName);
    this.handler = handler;
  }

  /** Sets the whole list. The kubelet hears of it only if it differs. */
  public synchronized void offer(String resourceName, List<Device> offered) {
    boolean first = resource.isEmpty();
    devices = offered;
    if (!resourceName.equals(resource)) {
      resource = resourceName;
      news.release();
    } else if (session != null) {
      session.service().offer(offered);
    }
    if (first) {
      keeper.start();
    }
  }

  /** Why the kubelet does not watch the devices now, if so. */
  public Optional<String> trouble() {
    return isRegistered()
        ? Optional.empty()
        : Optional.of("cannot register with the kubelet at " + kubeletSocket + ": " + lastFailure);
  }

  @Override
  public void close() {
    keeper.interrupt();
    synchronized (this) {
      if (session != null) {
        session.server().shutdownNow();
      }
    }
  }

  private synchronized boolean isRegistered() {
    return session != null
        && session.resource().equals(resource)
        && session.service().isWatched()
        && Files.exists(ownSocket);
  }

  private void keep() {
    try {
      while (true) {
        if (isRegistered()) {
          var _ = news.tryAcquire(USUAL_PAUSE.toMillis(), TimeUnit.MILLISECONDS);
        } else if (!kubeletListens()) {
          Thread.sleep(WHILE_ABSENT);
        } else if (!register()) {
          Thread.sleep(USUAL_PAUSE);
        }
      }
    } catch (InterruptedException _) {
      // Closed.
    }
  }

  /** A kubelet deletes plugins' sockets before it listens, so one made after this is safe. */
  private boolean kubeletListens() {
    try {
      SocketChannel.open(UnixDomainSocketAddress.of(kubeletSocket)).close();
      return true;
    } catch (IOException failure) {
      lastFailure = String.valueOf(failure.getMessage());
      return false;
    }
  }

  private boolean register() throws InterruptedException {
    endSession();
    ManagedChannel channel = UnixSockets.channel(kubeletSocket);
    try {
      Session started = beginSession();
      var _ =
          RegistrationGrpc.newBlockingStub(channel)
              .withDeadlineAfter(CALL_TIMEOUT)
              .register(
                  RegisterRequest.newBuilder()
                      .setVersion("v1beta1")
                      .setEndpoint(ownSocket.getFileName().toString())
                      .setResourceName(started.resource())
                      .setOptions(PluginService.OPTIONS)
                      .build());
      LOG.info("Registered {} with the kubelet", started.resource());
      lastFailure = "it does not watch the devices";
      return awaitWatch(started.service());
    } catch (StatusRuntimeException failure) {
      lastFailure = UnixSockets.describe(failure);
    } catch (IOException failure) {
      lastFailure = failure.getMessage() + ": " + failure.getCause();
    } finally {
      channel.shutdownNow();
    }
    return false;
  }

  /** The kubelet begins to watch a moment after it has answered. */
  private boolean awaitWatch(PluginService service) throws InterruptedException {
    Instant deadline = Instant.now().plus(CALL_TIMEOUT);
    while (!service.wasEverWatched()
        && Files.exists(ownSocket)
        && Instant.now().isBefore(deadline)) {
      var _ = news.tryAcquire(WHILE_ABSENT.toMillis(), TimeUnit.MILLISECONDS);
    }
    return service.isWatched();
  }

  private synchronized Session beginSession() throws IOException {
    PluginService service = new PluginService(handler, news::release);
    service.offer(devices);
    session = new Session(resource, service, UnixSockets.serve(ownSocket, service));
    return session;
  }

  /** Waits, because a server deletes its socket as it ends, and the next has the same path. */
  private synchronized void endSession() throws InterruptedException {
    if (session != null) {
      var _ =
          session
              .server()
              .shutdownNow()
              .awaitTermination(CALL_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
      session = null;
    }
  }
}
