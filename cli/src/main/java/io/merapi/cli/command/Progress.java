package io.merapi.cli.command;

import io.merapi.cli.terminal.Terminal;
import java.util.function.IntConsumer;

/** Says now and then how far a long run has come. */
final class Progress implements IntConsumer {
  private static final long FIRST_WORD = 3_000;
  private static final long BETWEEN_WORDS = 10_000;

  private final Terminal terminal;
  private final String scheduler;
  private final int jobs;
  private long nextWordAt;

  Progress(Terminal terminal, String scheduler, int jobs) {
    this.terminal = terminal;
    this.scheduler = scheduler;
    this.jobs = jobs;
    nextWordAt = terminal.clock().millis() + FIRST_WORD;
  }

  @Override
  public void accept(int done) {
    long now = terminal.clock().millis();
    if (now >= nextWordAt) {
      nextWordAt = now + BETWEEN_WORDS;
      terminal.warn(
          "%s: %d of %d jobs (%d%%)"
              .formatted(scheduler, done, jobs, 100L * done / Math.max(1, jobs)));
    }
  }
}
