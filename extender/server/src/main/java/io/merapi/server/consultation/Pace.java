package io.merapi.server.consultation;

import java.time.Duration;

/** Pauses that double, from the shortest to the longest. */
record Pace(Duration shortest, Duration longest) {
  static final Pace DEFAULT = new Pace(Duration.ofSeconds(1), Duration.ofSeconds(30));

  /** The pause that follows one of this length, which is zero at first. */
  Duration after(Duration pause) {
    return Duration.ofNanos(Math.clamp(2 * pause.toNanos(), shortest.toNanos(), longest.toNanos()));
  }
}
