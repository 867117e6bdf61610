package io.merapi.controllers.admission;

import java.time.Duration;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Gives a cache time to show an object that was stored a moment ago, as by the same kubectl apply.
 */
record Patience(Duration limit) {
  static final Patience BRIEF = new Patience(Duration.ofSeconds(2));

  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(20);

  /** The first result that is good, or else the last. */
  <T> T until(Supplier<T> look, Predicate<T> isGood) {
    long start = System.nanoTime();
    T result = look.get();
    try {
      while (!isGood.test(result) && System.nanoTime() - start < limit.toNanos()) {
        Thread.sleep(BETWEEN_LOOKS);
        result = look.get();
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    return result;
  }

  Findings untilFaultless(Supplier<Findings> rules) {
    return until(rules, findings -> findings.faults().isEmpty());
  }
}
