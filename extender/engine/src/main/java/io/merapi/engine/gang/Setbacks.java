package io.merapi.engine.gang;

import io.merapi.engine.time.Timing;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * What has gone wrong with the plans for one pod.
 *
 * <p>We cannot see all that would change kube-scheduler's mind. But it tries a refused pod again by
 * itself, and calls our filter once its own plugins pass. Waiting for that call costs no writes.
 */
public final class Setbacks {
  private final BitSet offeredAgain = new BitSet(0);
  private @Nullable String trouble;
  private int count;
  private long retryAt;
  private boolean awaitsScheduler;

  /** Notes a failure, as words that follow the pod's name, and starts a pause. */
  public void record(String newTrouble, long now, boolean untilSchedulerRelents) {
    trouble = newTrouble;
    retryAt = now + Timing.backOff(count++);
    awaitsScheduler = untilSchedulerRelents;
  }

  /** Keeps a standing refusal's words up to date. Returns whether they changed. */
  public boolean reword(String newTrouble) {
    boolean changes = awaitsScheduler && !newTrouble.equals(trouble);
    if (changes) {
      trouble = newTrouble;
    }
    return changes;
  }

  /** Notes that kube-scheduler's plugins pass again. Returns whether they had not. */
  public boolean relent() {
    boolean wasAwaited = awaitsScheduler;
    awaitsScheduler = false;
    return wasAwaited;
  }

  /** The slots of nodes that kube-scheduler refused once and has offered since. */
  public BitSet offeredAgain() {
    return offeredAgain;
  }

  public long retryAt() {
    return retryAt;
  }

  @Nullable String standingAt(long now) {
    return awaitsScheduler || now < retryAt ? trouble : null;
  }
}
