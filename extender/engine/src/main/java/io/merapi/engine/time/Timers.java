package io.merapi.engine.time;

import java.util.Comparator;
import java.util.NavigableSet;
import java.util.OptionalLong;
import java.util.TreeSet;

/** The present moment, in milliseconds, and what is to happen later. */
public final class Timers {
  private final NavigableSet<Timer> pending =
      new TreeSet<>(
          Comparator.<Timer>comparingLong(timer -> timer.dueAt)
              .thenComparingLong(timer -> timer.serial));
  private long now;
  private long serials;

  /** One action that can be set, moved and cancelled any number of times. */
  public final class Timer {
    private final long serial = serials++;
    private final Runnable action;
    private long dueAt;

    private Timer(Runnable action) {
      this.action = action;
    }

    public void setFor(long moment) {
      cancel();
      dueAt = moment;
      pending.add(this);
    }

    public void setNoLaterThan(long moment) {
      setFor(isSet() ? Math.min(dueAt, moment) : moment);
    }

    public void cancel() {
      pending.remove(this);
    }

    public boolean isSet() {
      return pending.contains(this);
    }
  }

  public Timer create(Runnable action) {
    return new Timer(action);
  }

  public long now() {
    return now;
  }

  /** Time never runs backwards, whatever the caller's clock does. */
  public void moveTo(long moment) {
    now = Math.max(now, moment);
  }

  public void runDue() {
    while (!pending.isEmpty() && pending.first().dueAt <= now) {
      pending.removeFirst().action.run();
    }
  }

  public OptionalLong next() {
    return pending.isEmpty() ? OptionalLong.empty() : OptionalLong.of(pending.first().dueAt);
  }
}
