package io.merapi.engine.reservation;

import io.merapi.engine.clearing.Goal;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.eviction.Rights;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.state.State;
import io.merapi.engine.time.Timing;
import java.util.List;
import java.util.Set;

/** What one gang may do with the room that is reserved for another. */
final class Precedence {
  /** The answer, from the most to the least. */
  enum Right {
    TAKE,
    BORROW_UNTIL_DONE,
    BORROW_UNTIL_RECALLED,
    NONE
  }

  private final State state;
  private final Line line;
  private final Rights rights;
  private final Forecast forecast;

  Precedence(State state, Line line, Rights rights, Forecast forecast) {
    this.state = state;
    this.line = line;
    this.rights = rights;
    this.forecast = forecast;
  }

  Right rightOf(Goal goal, Reservation reservation) {
    if (reservation.isClaim()) {
      return Right.NONE;
    }
    if (comesBefore(goal, reservation)) {
      return Right.TAKE;
    }
    Long estimate = goal.estimate();
    Forecast.Start start = forecast.startOf(reservation);
    if (estimate != null && Timing.after(state.now(), estimate) <= start.notBefore()) {
      return Right.BORROW_UNTIL_DONE;
    }
    boolean isKnownToBeLate = estimate != null && start.isKnown();
    if (!isKnownToBeLate
        && wouldStillWait(reservation, Set.of())
        && rights.canTakeBack(reservation.goal, goal)) {
      return Right.BORROW_UNTIL_RECALLED;
    }
    return isNeededToFinish(goal, reservation) ? Right.BORROW_UNTIL_DONE : Right.NONE;
  }

  /**
   * A Spark driver never ends without an executor, so to keep that out would stop both for good.
   */
  private boolean isNeededToFinish(Goal goal, Reservation reservation) {
    if (!goal.isSurplus()) {
      return false;
    }
    List<Member> live = goal.gang().members().stream().filter(Member::isLive).toList();
    Member next = goal.members().getFirst();
    return live.stream().anyMatch(member -> reservation.awaited.containsKey(member.pod()))
        && (goal.gang().isPromisedMore()
            || live.stream()
                .noneMatch(member ->
                    member.membership().role().equals(next.membership().role())
                        && member.pod().request().equals(next.pod().request())));
  }

  /** Nothing is lent that would have to be recalled at once. */
  boolean wouldStillWait(Reservation reservation, Set<Pod> evicted) {
    return forecast.inTheWayOf(reservation).stream()
        .anyMatch(pod -> !forecast.isLeaving(pod) && !evicted.contains(pod));
  }

  /**
   * Whether the goal would only preempt the claimant once that had started, or worse, someone else.
   */
  boolean outranksClaim(Goal goal, Reservation claim) {
    return claim.isClaim()
        && !goal.isOptional()
        && goal.queue().equals(claim.goal.queue())
        && rights.hasGroundAgainst(goal, claim.goal);
  }

  boolean comesBefore(Goal goal, Reservation reservation) {
    Gang gang = goal.gang();
    Gang holder = reservation.gang();
    if (reservation.isClaim() || goal.isOptional()) {
      return false;
    }
    if (gang.isBroken() || holder.isBroken()) {
      return gang.isBroken() && !holder.isBroken();
    }
    if (isGuaranteed(goal) != isGuaranteed(reservation.goal)) {
      return isGuaranteed(goal);
    }
    boolean hasGround = rights.hasGroundAgainst(goal, reservation.goal);
    if (hasGround != rights.hasGroundAgainst(reservation.goal, goal)) {
      return hasGround;
    }
    if (line.isOverdue(gang) != line.isOverdue(holder)) {
      return line.isOverdue(gang);
    }
    return reservation.isFirm
        ? !line.isOverdue(holder) && hasHigherPriority(goal, reservation.goal)
        : line.isAhead(goal, reservation.goal);
  }

  private static boolean isGuaranteed(Goal goal) {
    return goal.queue().guarantee().covers(goal.demand());
  }

  private boolean hasHigherPriority(Goal goal, Goal other) {
    return goal.queue().equals(other.queue())
        ? state.policy().has(Policy.Feature.PRIORITY)
            && goal.gang().priority() > other.gang().priority()
        : state.shares().placeOf(goal.queue()).priority()
            > state.shares().placeOf(other.queue()).priority();
  }
}
