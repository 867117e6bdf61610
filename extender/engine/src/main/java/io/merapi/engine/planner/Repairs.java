package io.merapi.engine.planner;

import io.merapi.engine.eviction.Evictions;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.reservation.Reservations;
import io.merapi.engine.state.State;
import io.merapi.engine.time.Alarm;
import io.merapi.engine.time.Timing;
import java.util.HashMap;
import java.util.Map;

/** Releases a broken gang that has had its replacements, and no room for them, for too long. */
final class Repairs {
  private final State state;
  private final Evictions evictions;
  private final Reservations reservations;
  private final Map<Gang, Long> brokenSince = new HashMap<>();

  Repairs(State state, Evictions evictions, Reservations reservations) {
    this.state = state;
    this.evictions = evictions;
    this.reservations = reservations;
  }

  /** Call after any change to the gang. A plan that comes to nothing does not stop the clock. */
  void review(Gang gang) {
    if (gang.live() > 0
        && gang.hasStarted()
        && !gang.isWhole()
        && Roster.checkPresence(gang) == null) {
      brokenSince.putIfAbsent(gang, state.now());
    } else {
      brokenSince.remove(gang);
    }
  }

  /** A member on an unreachable node never ends, and keeps the quota that its replacement needs. */
  private static boolean isHeldUpByItsOwn(Gang gang, Wait why) {
    return why.cause() == Reason.Cause.QUEUE_LIMIT
        && gang.members().stream()
            .anyMatch(
                member -> member.pod().spec().terminating() && member.pod().spec().holdsRoom());
  }

  /** Call when the gang has had a turn in vain. Returns why it waits now. */
  Wait releaseIfDue(Gang gang, Wait why, Alarm alarm) {
    Long since = brokenSince.get(gang);
    Queue queue = gang.queue();
    // Survivors that could not be started again are better left running.
    boolean couldStartAgain =
        why.cause() != Reason.Cause.SET_UP
            && queue != null
            && queue.obstacle() == null
            && !isHeldUpByItsOwn(gang, why);
    if (since == null
        || !couldStartAgain
        || !alarm.hasCome(Timing.after(since, state.policy().eviction().repairTimeout()))
        || !gang.isBroken()
        || reservations.isClaimant(gang)) {
      return why;
    }
    return evictions.release(gang, alarm) ? why : why.alsoAfter(new Trigger.AnyChange());
  }
}
