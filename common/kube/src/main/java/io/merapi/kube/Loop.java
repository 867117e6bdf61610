package io.merapi.kube;

import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Does one job whenever it is woken, and at least once in a period. */
public final class Loop {
  private static final Logger LOG = LoggerFactory.getLogger(Loop.class);
  // So that a wave of pods makes for few turns.
  private static final Duration REST = Duration.ofMillis(100);

  private final String job;
  private final Duration period;
  private final Semaphore wakes = new Semaphore(0);
  private volatile long lastTurn = System.nanoTime();

  /** The job is named so as to follow "cannot". */
  public Loop(String job, Duration period) {
    this.job = job;
    this.period = period;
  }

  public void wake() {
    wakes.release();
  }

  public Duration sinceLastTurn() {
    return Duration.ofNanos(System.nanoTime() - lastTurn);
  }

  /** Returns only when interrupted. A failure is logged when it differs from the last. */
  public void run(Runnable turn) {
    String lastFailure = "";
    try {
      while (true) {
        wakes.drainPermits();
        try {
          turn.run();
          lastFailure = "";
        } catch (RuntimeException failure) {
          String words =
              failure instanceof UncheckedIOException
                  ? String.valueOf(failure.getMessage())
                  : Failures.describe(failure);
          if (!words.equals(lastFailure)) {
            LOG.warn("Cannot {}, and will try again: {}", job, words);
          }
          lastFailure = words;
        }
        lastTurn = System.nanoTime();
        Thread.sleep(REST);
        var _ = wakes.tryAcquire(period.toMillis(), TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
