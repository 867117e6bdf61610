package io.merapi.engine.gang;

/** How long a pod is spared after its eviction has been refused. */
public final class Reprieve {
  private static final long FIRST = 10_000;
  private static final long LONGEST = 5 * 60_000;

  private long length;
  private long until = Long.MIN_VALUE;

  public long until() {
    return until;
  }

  public void extend(long now) {
    length = Math.clamp(2 * length, FIRST, LONGEST);
    until = now + length;
  }
}
