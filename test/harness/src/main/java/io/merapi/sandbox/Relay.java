package io.merapi.sandbox;

import static java.net.StandardProtocolFamily.INET;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/**
 * Lets this machine's clients into a host's network, which so needs no link or route here. Within
 * that network it also stands in for kube-proxy, for the one Service {@code kubernetes}.
 */
final class Relay {
  /** Printed once it listens. */
  static final String READY = "Relaying";

  private static final InetSocketAddress API_SERVICE =
      new InetSocketAddress(InetAddress.ofLiteral("10.96.0.1"), 443);
  private static final int BACKLOG = 4096;
  private static final int BUFFER_BYTES = 16 * 1024;

  private final NetworkNamespace network;

  private Relay(NetworkNamespace network) {
    this.network = network;
  }

  /** Returns when the host has ended. */
  static void run(Path initFile, Ports ports) throws IOException, InterruptedException {
    Path namespace = Path.of("/proc", Files.readString(initFile).strip(), "ns", "net");
    Relay relay = new Relay(new NetworkNamespace(namespace));
    for (Port port : Port.values()) {
      relay.serve(
          ServerSocketChannel.open(INET).bind(ports.socket(port), BACKLOG), ports.socket(port));
    }
    relay.serve(
        relay.network.open(() -> ServerSocketChannel.open(INET)).bind(API_SERVICE, BACKLOG),
        ports.socket(Port.API_SERVER));
    System.out.println(READY);
    while (Files.exists(namespace)) {
      Thread.sleep(Duration.ofMillis(200));
    }
  }

  private void serve(ServerSocketChannel listener, InetSocketAddress target) {
    Thread.startVirtualThread(() -> {
      try {
        while (true) {
          SocketChannel client = listener.accept();
          Thread.startVirtualThread(() -> connect(client, target));
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    });
  }

  private void connect(SocketChannel client, InetSocketAddress target) {
    try (client;
        SocketChannel server = network.open(() -> SocketChannel.open(INET))) {
      server.connect(target);
      Thread.startVirtualThread(() -> copy(client, server));
      copy(server, client);
    } catch (IOException _) {
      // Nothing listens there, which the client learns from the closed connection.
    }
  }

  private static void copy(SocketChannel from, SocketChannel to) {
    ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
    try (to) {
      to.setOption(StandardSocketOptions.TCP_NODELAY, true);
      while (from.read(buffer.clear()) >= 0) {
        to.write(buffer.flip());
      }
    } catch (IOException _) {
      // One end has gone, and closing tells the other.
    }
  }
}
