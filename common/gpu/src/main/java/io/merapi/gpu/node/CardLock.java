package io.merapi.gpu.node;

import io.fabric8.kubernetes.api.model.Node;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The lock on the host that one GPU daemon holds for as long as it runs. The kernel frees it when
 * the process ends, however that happens.
 */
final class CardLock implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(CardLock.class);
  private static final Duration PAUSE = Duration.ofMillis(200);
  // A predecessor's pod takes a few seconds to end, which is not worth an event.
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Path file;
  private final FileChannel channel;

  /** It lies among the CDI specs, as that folder of the host is one that all daemons write to. */
  CardLock(Path cdiFolder) {
    file = cdiFolder.resolve("merapi.io-cards.lock");
    try {
      Files.createDirectories(cdiFolder);
      channel =
          FileChannel.open(
              file,
              Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
              // Whoever can read it can hold it.
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    } catch (IOException failure) {
      throw new UncheckedIOException("cannot open " + file + ": " + failure, failure);
    }
  }

  /** Returns with the lock, which it takes only while the node's label names the mode. */
  void await(String mode, Supplier<Node> node, Announcer.Events events)
      throws InterruptedException {
    Instant overdue = Instant.now().plus(PATIENCE);
    String logged = "";
    while (true) {
      Optional<String> obstacle = Ownership.labelProblem(node.get(), mode).or(this::take);
      if (obstacle.isEmpty()) {
        return;
      }
      if (!obstacle.get().equals(logged)) {
        logged = obstacle.get();
        LOG.info("Waiting for the cards: {}", logged);
      }
      if (Instant.now().isAfter(overdue)) {
        events.warning(
            node.get(),
            "GpuDaemonWaiting",
            "The " + mode + " daemon waits for the cards: " + logged);
        overdue = Instant.MAX;
      }
      Thread.sleep(PAUSE);
    }
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException failure) {
      throw new UncheckedIOException("cannot close " + file + ": " + failure, failure);
    }
  }

  /** Says why not, if it cannot. */
  private Optional<String> take() {
    try {
      if (channel.tryLock() != null) {
        return Optional.empty();
      }
    } catch (OverlappingFileLockException _) {
      // The holder is in this very process.
    } catch (IOException failure) {
      throw new UncheckedIOException("cannot lock " + file + ": " + failure, failure);
    }
    return Optional.of("another GPU daemon of Merapi still runs on the node, and holds " + file);
  }
}
