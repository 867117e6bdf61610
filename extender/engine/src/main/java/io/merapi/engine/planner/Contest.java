package io.merapi.engine.planner;

import io.merapi.engine.clearing.Goal;
import io.merapi.engine.eviction.Rights;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.reservation.Claims;
import io.merapi.engine.reservation.Desk;
import io.merapi.engine.reservation.Reservation;
import io.merapi.engine.reservation.Reservations;
import io.merapi.engine.reservation.Reserver;
import io.merapi.engine.spec.EvictionPolicy;
import io.merapi.engine.state.State;
import io.merapi.engine.time.Alarm;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** What a gang does when there is no room for it: it evicts, or else it reserves. */
final class Contest {
  private static final long REVIEW_PERIOD = 5_000;
  private static final int NODES_SHOWN = 3;

  /** Should gangs ever come before each other in a circle, this ends the round. */
  private static final int MOST_TAKINGS_IN_A_ROUND = 3;

  private enum Purpose {
    ADMIT,
    EVICT,
    RESERVE,
    IMPROVE
  }

  private final State state;
  private final Rights rights;
  private final Reservations reservations;
  private final Claims claims;
  private final Reserver reserver;
  private final Pace pace;
  private final Map<Gang, Integer> takings = new HashMap<>();

  Contest(State state, Rights rights, Desk desk) {
    this.state = state;
    this.rights = rights;
    this.reservations = desk.reservations();
    this.claims = desk.claims();
    this.reserver = desk.reserver();
    this.pace = new Pace(state);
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
    Reservation.Kind kind =
        why.cause() == Reason.Cause.QUEUE_LIMIT
                || first.queue().nodeGroups().hasALimitBelow(first.demand())
            ? Reservation.Kind.QUOTA
            : Reservation.Kind.ROOM;
    Reservation old = reservations.of(gang);
    countTaking(gang, old != null && reserver.renew(old, mayTake(gang)));
    Wait wait = why;
    for (Goal goal : goals) {
      wait = hasClaim(gang) ? wait : evict(goal, wait, alarm);
    }
    Goal essential =
        goals.reversed().stream().filter(goal -> !goal.isOptional()).findFirst().orElse(null);
    if (!hasClaim(gang) && essential == null) {
      reservations.release(gang);
    } else if (!hasClaim(gang) && essential != null) {
      reserve(essential, kind, alarm);
      wait = wait.alsoAfter(new Trigger.Vacancy(reserver, Reserver.Contender.of(essential, kind)));
    }
    Reservation held = reservations.of(gang);
    if (held == null) {
      return wait;
    }
    reserver.noteWaiting(held, kind, alarm);
    return held.isClaim() ? waitFor(held) : wait.alsoAfter(new Trigger.AnyChange());
  }

  boolean isClaimant(Gang gang) {
    return reservations.isClaimant(gang);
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

  private Wait evict(Goal goal, Wait wait, Alarm alarm) {
    Gang gang = goal.gang();
    if (!goal.members().stream()
        .allMatch(member -> alarm.hasCome(member.setbacks().mayEvictAt()))) {
      return wait.followedBy(
          "; it evicts nothing for now, as it has failed to start in the room that was made for it");
    }
    boolean hasBorrowers = rights.mayEvict(gang) && !claims.borrowersFrom(gang).isEmpty();

    Claims.Result result = Claims.Result.IMPOSSIBLE;
    Function<Alarm, Claims.Result> search =
        own -> {
          reserver.dropStuckClaims();
          return claims.make(goal, rights.mayEvict(gang), own);
        };
    if (mayTake(gang) && isClaimant(gang)) {
      // What its victims have left would go to others while it waited for a search.
      result = search.apply(alarm);
    } else if (mayTake(gang) && (hasBorrowers || hasProspects(goal))) {
      result =
          pace.attempt(
              hasBorrowers ? gang : Purpose.EVICT, goal, alarm, Claims.Result.IMPOSSIBLE, search);
    }
    countTaking(gang, result == Claims.Result.MADE);
    return watchForVictims(
        goal, result == Claims.Result.WITHHELD ? wait.followedBy(whyWithheld()) : wait);
  }

  private void reserve(Goal goal, Reservation.Kind kind, Alarm alarm) {
    Gang gang = goal.gang();
    Reservation held = reservations.of(gang);
    if (!mayTake(gang) || state.policy().reservations() == 0) {
      return;
    }
    if (held != null) {
      countTaking(
          gang,
          pace.attempt(
              List.of(Purpose.IMPROVE, gang),
              goal,
              alarm,
              false,
              own ->
                  own.hasCome(held.reviewedAt() + REVIEW_PERIOD) && reserver.reserve(goal, kind)));
    } else if (reservations.hasLapsedFor(gang)) {
      countTaking(gang, reserver.isTurnOf(goal, kind) && reserver.reserve(goal, kind));
    } else if (reserver.isTurnOf(goal, kind)) {
      countTaking(
          gang,
          pace.attempt(Purpose.RESERVE, goal, alarm, false, _ -> reserver.reserve(goal, kind)));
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

  private void countTaking(Gang gang, boolean took) {
    if (took) {
      takings.merge(gang, 1, Integer::sum);
    }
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
