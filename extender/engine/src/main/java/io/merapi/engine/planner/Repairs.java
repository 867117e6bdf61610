package io.merapi.engine.planner;

import io.merapi.engine.eviction.Evictions;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.gang.Quorum;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.reservation.Reservations;
import io.merapi.engine.spec.SubGroup;
import io.merapi.engine.state.State;
import io.merapi.engine.time.Alarm;
import io.merapi.engine.time.Timing;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Releases a broken gang or surplus subgroup that has had its replacements, and no room for them,
 * for too long.
 */
final class Repairs {
  private final State state;
  private final Evictions evictions;
  private final Reservations reservations;
  private final Map<Gang, Quorum> lastMet = new HashMap<>();
  private final Map<Gang, Long> brokenSince = new HashMap<>();
  private final Map<Gang, Map<SubGroup, Long>> subGroupsBrokenSince = new HashMap<>();

  Repairs(State state, Evictions evictions, Reservations reservations) {
    this.state = state;
    this.evictions = evictions;
    this.reservations = reservations;
  }

  /** Call after any change to the gang. A plan that comes to nothing does not stop the clock. */
  void review(Gang gang) {
    if (gang.live() == 0 || !gang.terms().mayGrow()) {
      lastMet.remove(gang);
    } else if (gang.isWhole()) {
      lastMet.put(gang, gang.minimum());
    }
    if (gang.live() > 0
        && gang.hasStarted()
        && !gang.isWhole()
        && !hasOnlyBeenScaledUp(gang)
        && Roster.checkPresence(gang) == null) {
      brokenSince.putIfAbsent(gang, state.now());
    } else {
      brokenSince.remove(gang);
    }
    Map<SubGroup, Long> before = subGroupsBrokenSince.getOrDefault(gang, Map.of());
    Map<SubGroup, Long> broken = new LinkedHashMap<>();
    if (gang.isWhole()) {
      gang.subGroups()
          .awaitingRepair()
          .forEach(subGroup -> broken.put(subGroup, before.getOrDefault(subGroup, state.now())));
    }
    subGroupsBrokenSince.compute(gang, (_, _) -> broken.isEmpty() ? null : broken);
  }

  /** It has lost nothing and works on. One that waits for a whole new task may be doing nothing. */
  private boolean hasOnlyBeenScaledUp(Gang gang) {
    Quorum earlier = lastMet.get(gang);
    return earlier != null
        && gang.meets(earlier)
        && earlier.byRole().keySet().containsAll(gang.minimum().byRole().keySet());
  }

  /** Whether the gang is whole but has a broken subgroup, as of its last review. */
  boolean hasBrokenSubGroup(Gang gang) {
    return subGroupsBrokenSince.containsKey(gang);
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
    Queue queue = gang.queue();
    // Survivors that could not be started again are better left running.
    if (why.cause() == Reason.Cause.SET_UP
        || queue == null
        || queue.obstacle() != null
        || gang.terms().dismissal() != null
        || isHeldUpByItsOwn(gang, why)) {
      return why;
    }
    List<Collection<Member>> due = new ArrayList<>();
    if (isDue(brokenSince.get(gang), alarm) && gang.isBroken()) {
      due.add(gang.members());
    }
    subGroupsBrokenSince
        .getOrDefault(gang, Map.of())
        .forEach((subGroup, since) -> {
          if (isDue(since, alarm) && gang.subGroups().lackOf(subGroup) > 0) {
            due.add(gang.subGroups().membersOf(subGroup));
          }
        });
    boolean isSettled = true;
    for (Collection<Member> broken :
        reservations.isClaimant(gang) ? List.<Collection<Member>>of() : due) {
      isSettled &=
          (gang.isBroken() || canDoWithout(gang, broken)) && evictions.release(gang, broken, alarm);
    }
    return isSettled ? why : why.alsoAfter(new Trigger.AnyChange());
  }

  private static boolean canDoWithout(Gang gang, Collection<Member> members) {
    return gang.isWholeWithout(members.stream().filter(Member::isLive).toList());
  }

  private boolean isDue(@Nullable Long since, Alarm alarm) {
    return since != null
        && alarm.hasCome(Timing.after(since, state.policy().eviction().repairTimeout()));
  }
}
