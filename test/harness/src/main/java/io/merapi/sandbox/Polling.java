package io.merapi.sandbox;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits for what sends no signal. */
final class Polling {
  private static final Duration LEAST_PAUSE = Duration.ofMillis(50);

  /** A long wait polls less often, and so overshoots by at most this part of its length. */
  private static final int PAUSE_DIVISOR = 20;

  private Polling() {}

  /** Whether the condition came to hold within the limit. */
  static boolean within(Duration limit, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      long waited = System.nanoTime() - start;
      if (waited > limit.toNanos()) {
        return false;
      }
      LockSupport.parkNanos(Math.max(LEAST_PAUSE.toNanos(), waited / PAUSE_DIVISOR));
    }
    return true;
  }
}
