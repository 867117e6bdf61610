package io.merapi.sandbox;

import java.io.Closeable;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A block of loopback ports. Its first port is a lock that {@code up} holds while the others are
 * not yet bound; after that, their being in use keeps other sandboxes off the block.
 */
record Ports(int first) {
  static final String HOST = "127.0.0.1";

  // Below the range from which kernels pick ports for outgoing connections.
  private static final int LOWEST = 20_000;
  private static final int BLOCKS = 480;
  private static final int BLOCK_SIZE = 25;

  /** Keeps other sandboxes off the block until it is closed. */
  record Reservation(Ports ports, ServerSocket lock) implements Closeable {
    @Override
    public void close() throws IOException {
      lock.close();
    }
  }

  static Reservation reserve() throws IOException {
    int start = ThreadLocalRandom.current().nextInt(BLOCKS);
    for (int i = 0; i < BLOCKS; i++) {
      try {
        return new Ports(LOWEST + (start + i) % BLOCKS * BLOCK_SIZE).claim();
      } catch (BindException _) {
        // Something listens there, so try the next block.
      }
    }
    throw new SandboxException("found no free block of ports on " + HOST + " from " + LOWEST);
  }

  int number(Port port) {
    return first + port.offset;
  }

  String address(Port port) {
    return HOST + ":" + number(port);
  }

  InetSocketAddress socket(Port port) {
    return new InetSocketAddress(InetAddress.ofLiteral(HOST), number(port));
  }

  String url(Port port) {
    return port.scheme + "://" + address(port);
  }

  private Reservation claim() throws IOException {
    ServerSocket lock = listen(first);
    try {
      for (Port port : Port.values()) {
        listen(number(port)).close();
      }
    } catch (IOException e) {
      lock.close();
      throw e;
    }
    return new Reservation(this, lock);
  }

  private static ServerSocket listen(int port) throws IOException {
    return new ServerSocket(port, 1, InetAddress.ofLiteral(HOST));
  }
}
