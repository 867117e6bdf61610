package io.merapi.discovery.controller;

import io.merapi.discovery.graph.Fabric;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Asks one source again and again, on a thread of its own, so that a slow one holds up no other.
 */
final class Poller implements AutoCloseable {
  /** The least time between two readings that the interval has not asked for. */
  private static final Duration SHORT_PAUSE = Duration.ofSeconds(30);

  private static final int MOST_DOUBLINGS = 10;

  private final Semaphore hurries = new Semaphore(0);
  private final Thread thread;
  private volatile Reading latest = Reading.NONE;

  Poller(Duration interval, Callable<Fabric> source, Runnable onReading) {
    thread = Thread.ofVirtual().name("poll").unstarted(() -> poll(interval, source, onReading));
    thread.start();
  }

  Reading latest() {
    return latest;
  }

  /** Brings the next reading forward, unless the source is failing. */
  void hurry() {
    hurries.release();
  }

  @Override
  public void close() {
    thread.interrupt();
  }

  private void poll(Duration interval, Callable<Fabric> source, Runnable onReading) {
    try {
      for (int failures = 0; ; ) {
        hurries.drainPermits();
        latest = latest.next(source);
        onReading.run();
        failures = latest.failure().isEmpty() ? 0 : failures + 1;
        // Ever more slowly, since a wrong password that is tried often gets its account locked.
        long doublings = Math.clamp(failures - 1, 0, MOST_DOUBLINGS);
        long pause = Math.min(interval.toMillis(), SHORT_PAUSE.toMillis() << doublings);
        Thread.sleep(pause);
        if (failures == 0) {
          var _ = hurries.tryAcquire(interval.toMillis() - pause, TimeUnit.MILLISECONDS);
        }
      }
    } catch (InterruptedException _) {
      // Closed.
    }
  }
}
