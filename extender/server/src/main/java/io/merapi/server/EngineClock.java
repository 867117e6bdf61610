package io.merapi.server;

import java.time.Instant;
import java.time.InstantSource;
import java.util.function.LongSupplier;

/**
 * The engine's time. It is the wall clock's, since the engine compares it with the timestamps of
 * objects, but it neither runs backwards nor stands still: when the wall clock is set back, this
 * one goes on at half speed until they meet, so that time limits still run out.
 */
final class EngineClock {
  private final InstantSource wall;
  private final LongSupplier monotonicNanos;
  private Instant latest;
  private long latestNanos;

  EngineClock(InstantSource wall, LongSupplier monotonicNanos) {
    this.wall = wall;
    this.monotonicNanos = monotonicNanos;
    latest = wall.instant();
    latestNanos = monotonicNanos.getAsLong();
  }

  /** In milliseconds since 1970. */
  long now() {
    long nanos = monotonicNanos.getAsLong();
    Instant earliest = latest.plusNanos((nanos - latestNanos) / 2);
    Instant actual = wall.instant();
    latest = actual.isAfter(earliest) ? actual : earliest;
    latestNanos = nanos;
    return latest.toEpochMilli();
  }
}
