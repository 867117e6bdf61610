package io.merapi.engine.time;

import java.util.OptionalLong;

/** Collects the earliest of the coming moments at which an answer could change by time alone. */
public final class Alarm {
  private final long now;
  private long earliest = Long.MAX_VALUE;

  public Alarm(long now) {
    this.now = now;
  }

  /** Returns whether the moment has come. If not, the alarm is set for it at the latest. */
  public boolean hasCome(long moment) {
    ringBy(moment);
    return moment <= now;
  }

  public void ringBy(long moment) {
    if (moment > now) {
      earliest = Math.min(earliest, moment);
    }
  }

  public OptionalLong moment() {
    return earliest == Long.MAX_VALUE ? OptionalLong.empty() : OptionalLong.of(earliest);
  }
}
