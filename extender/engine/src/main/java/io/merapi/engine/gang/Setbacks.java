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
  /**
   * kube-scheduler's own back-off spaces these out. After them, the room is no longer kept idle.
   */
  private static final int REPAIRS_WITHOUT_PAUSE = 8;

  private static final long FIRST_TRUCE = 10 * 60_000;
  private static final long LONGEST_TRUCE = 24 * 60 * 60_000;

  private final BitSet offeredAgain = new BitSet(0);
  private @Nullable String trouble;
  private int count;
  private long retryAt;
  private boolean awaitsScheduler;
  private boolean isInClearedRoom;
  private int wastedClaims;
  private long truce;
  private long mayEvictAt = Long.MIN_VALUE;

  /** Notes a failure, as words that follow the pod's name, and starts a pause. */
  public void record(String newTrouble, long now, boolean untilSchedulerRelents) {
    trouble = newTrouble;
    retryAt = now + Timing.backOff(count++);
    awaitsScheduler = untilSchedulerRelents;
    if (isInClearedRoom && ++wastedClaims > 1) {
      truce = Math.clamp(4 * truce, FIRST_TRUCE, LONGEST_TRUCE);
      mayEvictAt = now + truce;
    }
  }

  /** Notes a new plan, and whether evictions made its room. */
  public void notePlan(boolean inClearedRoom) {
    isInClearedRoom = inClearedRoom;
  }

  /** A pod that fails each time that room is made for it must not go on killing jobs. */
  public long mayEvictAt() {
    return mayEvictAt;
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

  /**
   * The trouble, while it keeps the pod from being planned.
   *
   * @param repairsGang whether a rival would take, during a pause, the room that its gang lacks
   */
  @Nullable String standingAt(long now, boolean repairsGang) {
    boolean pauses = now < retryAt && (!repairsGang || count > REPAIRS_WITHOUT_PAUSE);
    return awaitsScheduler || pauses ? trouble : null;
  }
}
