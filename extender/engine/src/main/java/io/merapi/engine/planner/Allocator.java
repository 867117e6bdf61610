package io.merapi.engine.planner;

import io.merapi.engine.clearing.Goal;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.placement.Batch;
import io.merapi.engine.placement.Outcome;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.reservation.Backfill;
import io.merapi.engine.reservation.Borrowing;
import io.merapi.engine.reservation.Desk;
import io.merapi.engine.reservation.Relocations;
import io.merapi.engine.reservation.Reservation;
import io.merapi.engine.reservation.Reservations;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.state.State;
import io.merapi.engine.time.Alarm;
import java.util.BitSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One turn for one gang: its minimum, or one surplus member or subgroup, is placed, or it contends
 * for room.
 */
final class Allocator {
  /** How a turn ended. */
  sealed interface Result {
    record Planned(List<Pod> pods, boolean isMinimum) implements Result {}

    /** It could start in reserved room, for which it must wait for those that need none. */
    record WouldBorrow() implements Result {}

    /** No broken subgroup could be repaired, and all else must wait for the gang's usual turn. */
    record Unrepaired() implements Result {}

    record Waiting(Wait why) implements Result {}

    record Idle() implements Result {}
  }

  private final State state;
  private final Admission admission;
  private final Entrance entrance;
  private final Backfill backfill;
  private final Reservations reservations;
  private final Relocations relocations;
  private final Contest contest;
  private final Misses misses;

  Allocator(State state, Admission admission, Entrance entrance, Desk desk, Contest contest) {
    this.state = state;
    this.admission = admission;
    this.entrance = entrance;
    this.backfill = desk.backfill();
    this.reservations = desk.reservations();
    this.relocations = desk.relocations();
    this.contest = contest;
    this.misses = new Misses(state);
  }

  Result takeTurn(Ticket turn, Alarm alarm) {
    Gang gang = turn.gang();
    if (gang.live() > 0 && gang.phase() == GroupPhase.PENDING) {
      gang.setPhase(GroupPhase.INQUEUE);
    }
    Wait wait =
        gang.waiting().isEmpty() && gang.phase() != GroupPhase.PENDING
            ? null
            : entrance.check(gang, alarm);
    if (wait == null && gang.waiting().isEmpty()) {
      return rest(gang);
    }
    if (wait == null && !state.policy().has(Policy.Feature.ALLOCATION)) {
      wait = Wait.NO_ALLOCATION;
    }
    // Were the eviction refused, members placed meanwhile could be far from those that stay.
    if (wait == null
        && gang.hasDoomedMembers()
        && (gang.live() == 0 || !gang.shortfall().isEmpty())) {
      wait = Wait.of(Reason.Cause.EVICTING, "the gang is being evicted");
    }
    if (wait != null) {
      return giveUp(gang, wait);
    }
    relocations.handOver(gang);
    if (turn.stage() == Ticket.Stage.SUBGROUP_REPAIR) {
      return repairSubGroup(gang);
    }
    if (!gang.shortfall().isEmpty()) {
      return placeMinimum(gang, turn.borrowing(), alarm);
    }
    Result result = placeSurplus(gang, alarm);
    // While the minimum is on its way, what the surplus members lack is not why the gang waits.
    return result instanceof Result.Waiting && gang.hasPlans() && !gang.isWhole()
        ? rest(gang)
        : result;
  }

  /** A gang with no member to place may still have something to say. */
  private static Result rest(Gang gang) {
    Wait wait = gang.isBroken() ? Roster.checkPresence(gang) : null;
    if (wait == null && gang.hasPlans()) {
      wait = gang.isHeld() ? Wait.HELD : Roster.checkVolumes(gang);
    }
    return wait == null ? new Result.Idle() : new Result.Waiting(wait);
  }

  /** A gang that could not use room holds none. */
  private Result giveUp(Gang gang, Wait why) {
    reservations.release(gang);
    return new Result.Waiting(why);
  }

  private Result placeMinimum(Gang gang, Borrowing borrowing, Alarm alarm) {
    List<Member> ready = readyOf(gang).toList();
    Wait wait = Roster.checkPresence(gang);
    wait = wait != null ? wait : Roster.checkReadiness(gang, ready, state.now());
    if (wait != null) {
      return giveUp(gang, wait);
    }
    Goal goal =
        new Goal(
            state,
            gang,
            gang.subGroups().completableAmong(ready),
            gang.shortfall(),
            () -> checkStart(gang) == null);
    wait = checkStart(gang);
    Result result = wait == null ? start(goal, borrowing) : new Result.Waiting(wait);
    if (result instanceof Result.Waiting(Wait why)) {
      return reconsiderRefusedNodes(gang)
          ? placeMinimum(gang, borrowing, alarm)
          : new Result.Waiting(contest.enter(List.of(goal), why, alarm));
    }
    return result;
  }

  private @Nullable Wait checkStart(Gang gang) {
    return gang.hasStarted() || reservations.isClaimant(gang)
        ? null
        : admission.checkStart(gang, Objects.requireNonNull(gang.queue()));
  }

  private Result repairSubGroup(Gang gang) {
    Surplus surplus = new Surplus(state, gang);
    for (List<Member> unit : gang.isWhole() ? surplus.repairs() : List.<List<Member>>of()) {
      if (start(surplus.goalOf(unit), Borrowing.ANY) instanceof Result.Planned planned) {
        return planned;
      }
    }
    return new Result.Unrepaired();
  }

  private Result placeSurplus(Gang gang, Alarm alarm) {
    Surplus surplus = new Surplus(state, gang);
    Map<List<Batch.Likeness>, Wait> waits = new LinkedHashMap<>();
    // One unit is tried for all that are like it, and only claimants may take the spots made for
    // them.
    Iterator<List<Member>> units = surplus.inOrder(claimantsOf(gang));
    while (units.hasNext()) {
      List<Member> unit = units.next();
      List<Batch.Likeness> kind = surplus.kindOf(unit);
      if (!waits.containsKey(kind)) {
        Result result = start(surplus.goalOf(unit), Borrowing.ANY);
        if (!(result instanceof Result.Waiting(Wait why))) {
          return result;
        }
        waits.put(kind, why);
      }
    }
    if (reconsiderRefusedNodes(gang)) {
      return placeSurplus(gang, alarm);
    }
    if (waits.isEmpty()) {
      return giveUp(gang, surplus.whyNot(gang.waiting().iterator().next()));
    }
    Wait why = Misses.combine(waits, surplus);
    return new Result.Waiting(
        gang.isWhole() ? contest.enter(surplus.goalsFor(waits.keySet()), why, alarm) : why);
  }

  private Result start(Goal goal, Borrowing borrowing) {
    return switch (backfill.start(goal, borrowing)) {
      case Backfill.Result.Started(List<Pod> pods, _) ->
          new Result.Planned(pods, !goal.isSurplus());
      case Backfill.Result.WouldBorrow() -> new Result.WouldBorrow();
      case Backfill.Result.Missed(Outcome.Missed missed) ->
          new Result.Waiting(misses.after(missed, goal));
      case Backfill.Result.Barred(Reservation reservation) ->
          new Result.Waiting(misses.behind(reservation, goal));
    };
  }

  private Stream<Member> claimantsOf(Gang gang) {
    Reservation own = reservations.of(gang);
    return own != null && own.isClaim()
        ? own.members().stream().filter(Member::isWaiting)
        : Stream.empty();
  }

  private Stream<Member> readyOf(Gang gang) {
    return gang.waiting().stream().filter(member -> member.hindrance(state.now()) == null);
  }

  /**
   * Gives refused nodes another chance, but only once the gang has failed without them: a refusal
   * that was due to the pod's peers would otherwise lead back to the same plan for ever.
   */
  private boolean reconsiderRefusedNodes(Gang gang) {
    boolean changed = false;
    for (Member member : gang.waiting()) {
      BitSet refused = member.pod().refusedNodes();
      if (!refused.isEmpty() && member.hindrance(state.now()) == null) {
        int before = refused.cardinality();
        refused.andNot(member.setbacks().offeredAgain());
        member.setbacks().offeredAgain().clear();
        // A pod that needs its peers is offered nothing while it is alone.
        if (!member.pod().shape().prerequisites().isEmpty()) {
          refused.clear();
        }
        changed |= refused.cardinality() < before;
      }
    }
    return changed;
  }
}
