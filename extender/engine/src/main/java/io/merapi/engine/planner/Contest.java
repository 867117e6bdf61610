package io.merapi.engine.planner;

import io.merapi.engine.clearing.Goal;
import io.merapi.engine.defragmentation.Defragmenter;
import io.merapi.engine.eviction.Rights;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.protocol.Booking;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.reservation.Claims;
import io.merapi.engine.reservation.Desk;
import io.merapi.engine.reservation.Relocations;
import io.merapi.engine.reservation.Reservation;
import io.merapi.engine.reservation.Reservations;
import io.merapi.engine.reservation.Reserver;
import io.merapi.engine.reservation.Upkeep;
import io.merapi.engine.reservation.Vacancies;
import io.merapi.engine.spec.EvictionPolicy;
import io.merapi.engine.state.State;
import io.merapi.engine.time.Alarm;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * What a gang does when there is no room for it: it evicts, or else it reserves, and may have
 * others moved.
 */
final class Contest {
  private static final long REVIEW_PERIOD = 5_000;
  private static final int NODES_SHOWN = 3;

  /** Should gangs ever come before each other in a circle, this ends the round. */
  private static final int MOST_TAKINGS_IN_A_ROUND = 3;

  private enum Purpose {
    ADMIT,
    EVICT,
    RESERVE,
    IMPROVE,
    MOVE
  }

  private final State state;
  private final Rights rights;
  private final Reservations reservations;
  private final Claims claims;
  private final Vacancies vacancies;
  private final Reserver reserver;
  private final Upkeep upkeep;
  private final Relocations relocations;
  private final Defragmenter defragmenter;
  private final Pace pace;
  private final Patience patience;
  private final Map<Gang, Integer> takings = new HashMap<>();

  Contest(State state, Rights rights, Desk desk, Defragmenter defragmenter) {
    this.defragmenter = defragmenter;
    this.relocations = desk.relocations();
    this.state = state;
    this.rights = rights;
    this.reservations = desk.reservations();
    this.claims = desk.claims();
    this.vacancies = desk.vacancies();
    this.reserver = desk.reserver();
    this.upkeep = desk.upkeep();
    this.pace = new Pace(state);
    this.patience = new Patience(state);
  }

  void beginRound() {
    takings.clear();
  }

  void noteChange() {
    pace.forgetFailures();
  }

  /**
   * Returns why the gang waits, once it has done what it can for these goals, the first preferred.
   */
  Wait enter(List<Goal> goals, Wait why, Alarm alarm) {
    Goal first = goals.getFirst();
    Gang gang = first.gang();
    if (!first.isSurplus() && Hopes.isHopeless(gang, first.queue(), state)) {
      reservations.release(gang);
      return why.alsoAfter(new Trigger.NodesChanged());
    }
    Reservation.Kind kind = kindFor(first, why);
    Reservation old = reservations.of(gang);
    if (old != null && upkeep.renew(old, mayTake(gang))) {
      countTaking(gang);
    }
    Wait wait = why;
    for (Iterator<Goal> each = goals.iterator(); each.hasNext() && !hasClaim(gang); ) {
      wait = evict(each.next(), wait, alarm);
    }
    if (!hasClaim(gang)) {
      wait = reserveForTheEssential(goals, kind, wait, alarm);
      moveOthersFor(goals.getLast(), kind, alarm);
    }
    Reservation held = reservations.of(gang);
    if (held == null) {
      return wait;
    }
    upkeep.noteWaiting(held, kind, alarm);
    return held.isClaim() ? waitFor(held) : wait.alsoAfter(new Trigger.AnyChange());
  }

  private boolean isClaimant(Gang gang) {
    return reservations.isClaimant(gang);
  }

  /** Whether room has been made for it, by evicting others or by moving it. */
  boolean hasRoomMade(Gang gang) {
    return isClaimant(gang) || relocations.expect(gang);
  }

  /** Whether a gang that has no pods yet would pass its test by evicting. */
  boolean couldEvictFor(Goal goal, Alarm alarm) {
    return state.policy().eviction().mode() == EvictionPolicy.Mode.ON
        && hasProspects(goal)
        && pace.attempt(Purpose.ADMIT, goal, alarm, false, own -> claims.couldMake(goal, own));
  }

  /** The same wait, to be ended as well by whatever could give the goal a victim. */
  Wait watchForVictims(Goal goal, Wait wait) {
    return rights.mayEvict(goal.gang())
        ? wait.alsoAfter(
            new Trigger.Victims(rights, goal.queue(), goal.gang().priority(), goal.demand()))
        : wait;
  }

  private static Reservation.Kind kindFor(Goal goal, Wait why) {
    return why.cause() == Reason.Cause.QUEUE_LIMIT
            || goal.queue().nodeGroups().hasALimitBelow(goal.demand())
        ? Reservation.Kind.QUOTA
        : Reservation.Kind.ROOM;
  }

  private Wait evict(Goal goal, Wait wait, Alarm alarm) {
    Gang gang = goal.gang();
    if (!goal.members().stream()
        .allMatch(member -> alarm.hasCome(member.setbacks().mayEvictAt()))) {
      return wait.followedBy(
          "; it evicts nothing for now, as it has failed to start in the room that was made for it");
    }
    if (!isClaimant(gang) && hasProspects(goal) && patience.awaitsAReport(goal, alarm)) {
      return wait.alsoAfter(new Trigger.AnyRoom());
    }
    Claims.Result result = mayTake(gang) ? claim(goal, alarm) : Claims.Result.IMPOSSIBLE;
    if (result == Claims.Result.MADE) {
      countTaking(gang);
    }
    return watchForVictims(
        goal, result == Claims.Result.WITHHELD ? wait.followedBy(whyWithheld()) : wait);
  }

  private Claims.Result claim(Goal goal, Alarm alarm) {
    Gang gang = goal.gang();
    Function<Alarm, Claims.Result> search =
        own -> {
          upkeep.dropStuckClaims();
          return claims.make(goal, own);
        };
    if (isClaimant(gang)) {
      // What its victims have left would go to others while it waited for a search.
      return search.apply(alarm);
    }
    boolean hasBorrowers = rights.mayEvict(gang) && !claims.borrowersFrom(gang).isEmpty();
    return hasBorrowers || hasProspects(goal)
        ? pace.attempt(
            hasBorrowers ? gang : Purpose.EVICT, goal, alarm, Claims.Result.IMPOSSIBLE, search)
        : Claims.Result.IMPOSSIBLE;
  }

  /** Nothing is reserved for members that the gang can do without. */
  private Wait reserveForTheEssential(
      List<Goal> goals, Reservation.Kind kind, Wait wait, Alarm alarm) {
    Gang gang = goals.getFirst().gang();
    Goal essential =
        goals.reversed().stream().filter(goal -> !goal.isOptional()).findFirst().orElse(null);
    if (essential == null) {
      reservations.release(gang);
      return wait;
    }
    if (mayTake(gang) && state.policy().reservations() > 0 && reserve(essential, kind, alarm)) {
      countTaking(gang);
    }
    return wait.alsoAfter(new Trigger.Vacancy(vacancies, Vacancies.Contender.of(essential, kind)))
        .reservingIf(() -> vacancies.isTurnOf(essential, kind));
  }

  /** Returns whether a reservation was made, or moved to better nodes. */
  private boolean reserve(Goal goal, Reservation.Kind kind, Alarm alarm) {
    Gang gang = goal.gang();
    Reservation held = reservations.of(gang);
    if (held != null) {
      return pace.attempt(
          List.of(Purpose.IMPROVE, gang),
          goal,
          alarm,
          false,
          own -> own.hasCome(held.reviewedAt() + REVIEW_PERIOD) && reserver.reserve(goal, kind));
    }
    if (!vacancies.isTurnOf(goal, kind)) {
      return false;
    }
    return reservations.hasLapsedFor(gang)
        ? reserver.reserve(goal, kind)
        : pace.attempt(Purpose.RESERVE, goal, alarm, false, _ -> reserver.reserve(goal, kind));
  }

  /** Only the gang whose turn it is has others moved, as its reservation shows. */
  private void moveOthersFor(Goal goal, Reservation.Kind kind, Alarm alarm) {
    Gang gang = goal.gang();
    Booking booking =
        state.policy().defragmentation().mode() == EvictionPolicy.Mode.OFF
            ? null
            : upkeep.bookingOf(gang);
    if (booking != null && kind == Reservation.Kind.ROOM && !goal.isOptional()) {
      var _ =
          pace.attempt(
              List.of(Purpose.MOVE, gang),
              goal,
              alarm,
              false,
              own -> defragmenter.makeRoomFor(goal, booking.estimatedStart(), own));
    }
  }

  private boolean hasProspects(Goal goal) {
    return rights.mayEvict(goal.gang())
        && rights.hasProspects(goal.queue(), goal.gang().priority(), goal.demand());
  }

  private boolean hasClaim(Gang gang) {
    Reservation held = reservations.of(gang);
    return held != null && held.isClaim();
  }

  private boolean mayTake(Gang gang) {
    return takings.getOrDefault(gang, 0) < MOST_TAKINGS_IN_A_ROUND;
  }

  private void countTaking(Gang gang) {
    takings.merge(gang, 1, Integer::sum);
  }

  private String whyWithheld() {
    return state.policy().eviction().mode() == EvictionPolicy.Mode.DRY_RUN
        ? "; it would evict, but this is a dry run"
        : "; its evictions wait for the rate limit of %d pods a minute"
            .formatted(state.policy().eviction().podsPerMinute());
  }

  private static Wait waitFor(Reservation claim) {
    return new Wait(
        Reason.Cause.EVICTING,
        Set.of(new Trigger.AnyChange()),
        () -> {
          List<String> nodes = claim.nodeNames();
          int pods = claim.awaited().size();
          return "room is kept for the gang on %s%s, and it waits for %s to terminate"
              .formatted(
                  String.join(", ", nodes.subList(0, Math.min(NODES_SHOWN, nodes.size()))),
                  nodes.size() > NODES_SHOWN
                      ? " and %d more".formatted(nodes.size() - NODES_SHOWN)
                      : "",
                  pods == 1 ? "pod " + claim.awaited().iterator().next().name() : pods + " pods");
        });
  }
}
