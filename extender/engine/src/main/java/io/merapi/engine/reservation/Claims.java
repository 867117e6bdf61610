package io.merapi.engine.reservation;

import io.merapi.engine.clearing.Goal;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.Spot;
import io.merapi.engine.cluster.Trial;
import io.merapi.engine.eviction.Choice;
import io.merapi.engine.eviction.Evictions;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.state.State;
import io.merapi.engine.time.Alarm;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a choice of victims into a claim on their room. */
public final class Claims {
  /** How an attempt ended. */
  public enum Result {
    MADE,
    /** There are victims, but a dry run or the rate limit spares them. */
    WITHHELD,
    IMPOSSIBLE
  }

  private final State state;
  private final Reservations reservations;
  private final Outlook outlook;
  private final Precedence precedence;
  private final Evictions evictions;

  Claims(
      State state,
      Reservations reservations,
      Outlook outlook,
      Precedence precedence,
      Evictions evictions) {
    this.state = state;
    this.reservations = reservations;
    this.outlook = outlook;
    this.precedence = precedence;
    this.evictions = evictions;
  }

  /** The gangs that have pods on loan in the way of this one. */
  public Set<Gang> borrowersFrom(Gang gang) {
    Reservation own = reservations.of(gang);
    return (own == null ? List.<Pod>of() : own.awaited())
        .stream()
            .map(state.gangs()::memberOf)
            .filter(member -> member != null && !member.loans().isEmpty())
            .map(Member::gang)
            .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /** Evicts for the goal, if a complete placement then exists. */
  public Result make(Goal goal, Alarm alarm) {
    // The pods that minResources stand for do not exist yet, and will evict for themselves.
    if (goal.asksForMore()
        && !reservations.isClaimant(goal.gang())
        && choose(goal, alarm) == null) {
      return Result.IMPOSSIBLE;
    }
    Goal present = goal.asksForMore() ? goal.untested() : goal;
    List<Reservation> outranked =
        reservations.allBut(goal.gang()).stream()
            .filter(other -> precedence.outranksClaim(goal, other))
            .toList();
    Choice choice = reservations.without(outranked, () -> choose(present, alarm));
    if (choice == null || wouldOnlyJumpTheLine(goal, choice)) {
      return Result.IMPOSSIBLE;
    }
    Reservation claim = claimFor(present, choice);
    claim.lenders = lendersOf(present, claim);
    if (!evictions.order(choice, alarm)) {
      return Result.WITHHELD;
    }
    claim.awaited.keySet().removeIf(pod -> pod.node() == null);
    reservations.put(claim);
    try (Trial trial = new Trial(state.cluster())) {
      outranked.reversed().stream()
          .filter(other -> !outlook.holds(trial, other) || !outlook.holds(trial, claim))
          .forEach(reservations::lapse);
    }
    return Result.MADE;
  }

  /** Whether there are victims for the goal. None is evicted. */
  public boolean couldMake(Goal goal, Alarm alarm) {
    return choose(goal, alarm) != null;
  }

  /** Room that comes free anyway is for minimums first, unless it was cleared for this gang. */
  private boolean wouldOnlyJumpTheLine(Goal goal, Choice choice) {
    return goal.isOptional() && choice.evictsNobody() && !reservations.hasLapsedFor(goal.gang());
  }

  /** The victims that it would take, or null. None is evicted. */
  public @Nullable Choice choose(Goal goal, Alarm alarm) {
    List<Reservation> others = reservations.allBut(goal.gang());
    List<Reservation> beside = others.stream().filter(Reservation::isClaim).toList();
    Choice choice = chooseBeside(beside, goal, alarm);
    // Room that it may borrow is of no use either, if its victims are all that the lender awaits.
    for (Precedence.Right right :
        List.of(Precedence.Right.NONE, Precedence.Right.BORROW_UNTIL_RECALLED)) {
      List<Reservation> closed =
          others.stream()
              .filter(other -> !other.isClaim() && precedence.rightOf(goal, other) == right)
              .toList();
      if (choice == null && !closed.isEmpty()) {
        beside = Stream.concat(beside.stream(), closed.stream()).toList();
        choice = chooseBeside(beside, goal, alarm);
      }
    }
    return choice;
  }

  /** Searches as if the members of these reservations had taken their spots. */
  private @Nullable Choice chooseBeside(List<Reservation> beside, Goal goal, Alarm alarm) {
    try (Trial trial = new Trial(state.cluster())) {
      Choice choice =
          evictions.choose(
              trial,
              goal,
              spotsOf(beside),
              borrowersFrom(goal.gang()),
              each -> isSound(trial, goal, each),
              alarm);
      return choice == null || wouldBeRecalledAtOnce(trial, goal, choice, alarm) ? null : choice;
    }
  }

  /** Whether the claim would hold, and would spoil no reservation that the gang must respect. */
  private boolean isSound(Trial trial, Goal goal, Choice choice) {
    if (choice.spots().isEmpty()) {
      return true;
    }
    Reservation claim = claimFor(goal, choice);
    return outlook.holds(trial, claim)
        && hurtBy(trial, claim).stream()
            .allMatch(other ->
                switch (precedence.rightOf(goal, other)) {
                  case TAKE, BORROW_UNTIL_DONE -> true;
                  case BORROW_UNTIL_RECALLED ->
                      precedence.wouldStillWait(other, claim.awaited.keySet());
                  case NONE -> false;
                });
  }

  /**
   * The victims' going may let a lender start on other spots than its own. That takes a search, so
   * only the best choice is put to this test.
   */
  private boolean wouldBeRecalledAtOnce(Trial trial, Goal goal, Choice choice, Alarm alarm) {
    if (choice.evictsNobody()) {
      return false;
    }
    List<Spot> claimed =
        spotsOf(reservations.allBut(goal.gang()).stream().filter(Reservation::isClaim).toList());
    return hurtBy(trial, claimFor(goal, choice)).stream()
        .filter(other -> precedence.rightOf(goal, other) == Precedence.Right.BORROW_UNTIL_RECALLED)
        .anyMatch(lender ->
            evictions.couldFollow(
                choice, trial, lender.goal, claimed, borrowersFrom(lender.gang()), alarm));
  }

  private List<Reservation> hurtBy(Trial trial, Reservation claim) {
    int mark = trial.mark();
    claim.liftAwaited(trial);
    claim.occupy(trial);
    List<Reservation> hurt = outlook.hurtBy(trial, claim.goal, claim.spots);
    trial.undoTo(mark);
    return hurt;
  }

  private static List<Spot> spotsOf(List<Reservation> others) {
    return others.stream().flatMap(other -> other.spots.stream()).toList();
  }

  private static Reservation claimFor(Goal goal, Choice choice) {
    return new Reservation(Reservation.Kind.CLAIM, goal, choice.spots(), choice.pods());
  }

  /** Only a holder that the claim hurts was tested for a recall at once, so no other may recall. */
  private Set<Gang> lendersOf(Goal goal, Reservation claim) {
    List<Reservation> hurt;
    try (Trial trial = new Trial(state.cluster())) {
      hurt = hurtBy(trial, claim);
    }
    return reservations.allBut(goal.gang()).stream()
        .filter(other ->
            switch (precedence.rightOf(goal, other)) {
              case BORROW_UNTIL_DONE -> true;
              case BORROW_UNTIL_RECALLED -> hurt.contains(other);
              case TAKE, NONE -> false;
            })
        .map(Reservation::gang)
        .collect(Collectors.toSet());
  }
}
