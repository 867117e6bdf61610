package io.merapi.mig;

import io.merapi.gpu.mig.Order;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The creations that fail on one card: when to give up on each, and how long the card then rests,
 * so that the pods which replace the failed ones do not run into the same fault at once.
 */
final class Setbacks {
  // All in periods, of which the usual is five seconds.
  private static final int PATIENCE = 2;
  private static final int PATIENCE_IF_PASSING = 24;
  private static final int FIRST_REST = 6;
  private static final int LONGEST_REST = 720;

  private final Duration period;
  private final InstantSource clock;
  private final Map<Trouble, Instant> since = new HashMap<>();
  private long nextRest = FIRST_REST;
  private Instant restEnds = Instant.MIN;
  private String cause = "";

  /** An order that has failed, for a cause that may go away by itself or not. */
  record Trouble(Order order, boolean passing) {}

  Setbacks(Duration period, InstantSource clock) {
    this.period = period;
    this.clock = clock;
  }

  /**
   * Takes all that failed in the latest attempt, and gives those that have done so for too long.
   */
  Set<Trouble> hopeless(Set<Trouble> troubles) {
    Instant now = clock.instant();
    since.keySet().retainAll(troubles);
    Set<Trouble> hopeless = new HashSet<>();
    for (Trouble trouble : troubles) {
      Duration patience = period.multipliedBy(trouble.passing() ? PATIENCE_IF_PASSING : PATIENCE);
      if (!now.isBefore(since.computeIfAbsent(trouble, _ -> now).plus(patience))) {
        hopeless.add(trouble);
      }
    }
    return hopeless;
  }

  /** Forgets the attempts so far, after a time in which none could be made. */
  void interrupted() {
    since.clear();
  }

  boolean any() {
    return !since.isEmpty() || !cause.isEmpty();
  }

  /** Each rest is four times as long as the last. */
  void rest(String why) {
    if (resting().isEmpty()) {
      Duration length = period.multipliedBy(nextRest);
      restEnds = clock.instant().plus(length);
      cause = "for %d s, because %s".formatted(Math.ceilDiv(length.toMillis(), 1000), why);
      nextRest = Math.min(LONGEST_REST, nextRest * 4);
    }
  }

  void created() {
    nextRest = FIRST_REST;
  }

  /** How long the card rests and why, if it does. */
  Optional<String> resting() {
    if (!clock.instant().isBefore(restEnds)) {
      cause = "";
    }
    return cause.isEmpty() ? Optional.empty() : Optional.of(cause);
  }
}
