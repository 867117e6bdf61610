package io.merapi.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.merapi.cli.client.Location;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Failure;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Copies the log of one run of one container to the output. */
final class LogCopy {
  /** A longer line, such as a progress bar's, is broken so that it shows. */
  private static final int LONGEST_LINE = 1 << 20;

  private static final Duration PAUSE = Duration.ofSeconds(1);

  private final Session session;
  private final Location log;
  private final String prefix;
  private volatile boolean writing;
  private final AtomicLong pieces = new AtomicLong();

  LogCopy(Session session, Location log, String prefix) {
    this.session = session;
    this.log = log;
    this.prefix = prefix;
  }

  /** Tries again only while nothing is copied, so that no line comes twice. */
  void run(int tries, Duration silence) throws InterruptedException {
    for (int left = tries - 1; ; left--) {
      Failure failure;
      try (InputStream bytes = session.api().open(log, silence)) {
        copy(bytes);
        return;
      } catch (IOException broken) {
        failure = new Failure(Exit.NO_CLUSTER, "the log broke off", broken);
      } catch (Failure refused) {
        failure = refused;
      }
      if (left == 0 || pieces.get() > 0 || !failure.mayPass()) {
        throw failure;
      }
      Thread.sleep(PAUSE);
    }
  }

  /**
   * It differs from one call to the next unless the log has been silent. A slow reader is no
   * silence.
   */
  long progress() {
    return writing ? System.nanoTime() : pieces.get();
  }

  private void write(ByteArrayOutputStream ready) {
    writing = true;
    pieces.incrementAndGet();
    session.terminal().write(ready.toByteArray());
    writing = false;
    ready.reset();
  }

  /** With a prefix, only whole lines are written, so that those of two pods never mix. */
  private void copy(InputStream bytes) throws IOException {
    byte[] chunk = new byte[1 << 16];
    var line = new ByteArrayOutputStream();
    var ready = new ByteArrayOutputStream();
    for (int length = bytes.read(chunk); length >= 0; length = bytes.read(chunk)) {
      int start = 0;
      for (int index = 0; index < length && !prefix.isEmpty(); index++) {
        if (chunk[index] == '\n') {
          line.write(chunk, start, index - start);
          move(line, ready);
          start = index + 1;
        }
      }
      (prefix.isEmpty() ? ready : line).write(chunk, start, length - start);
      if (line.size() >= LONGEST_LINE) {
        move(line, ready);
      }
      write(ready);
    }
    if (line.size() > 0) {
      move(line, ready);
      write(ready);
    }
  }

  private void move(ByteArrayOutputStream line, ByteArrayOutputStream ready) throws IOException {
    ready.write(prefix.getBytes(UTF_8));
    line.writeTo(ready);
    ready.write('\n');
    line.reset();
  }
}
