package io.merapi.engine.eviction;

import io.merapi.engine.time.Alarm;

/** The rate limit: an allowance of evictions that builds up to a minute's worth. */
final class Allotment {
  private static final double MINUTE = 60_000;

  /** The moment at which the allowance will be whole again. */
  private double wholeAt = Double.NEGATIVE_INFINITY;

  private long heldUntil = Long.MIN_VALUE;

  /** Takes so many if they are there. If not, the alarm is set for when to ask again. */
  boolean take(int pods, int podsPerMinute, long now, Alarm alarm) {
    if (podsPerMinute <= 0 || !alarm.hasCome(heldUntil)) {
      return false;
    }
    double cost = pods * MINUTE / podsPerMinute;
    long readyAt = (long) Math.ceil(wholeAt - Math.max(0, MINUTE - cost));
    if (!alarm.hasCome(readyAt)) {
      // Nobody takes any meanwhile, or small orders would keep a large one waiting for ever.
      heldUntil = readyAt;
      return false;
    }
    wholeAt = Math.max(wholeAt, (double) now) + cost;
    return true;
  }
}
