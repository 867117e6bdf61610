package io.merapi.engine.reservation;

import io.merapi.engine.clearing.Clearing;
import io.merapi.engine.clearing.Goal;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.Spot;
import io.merapi.engine.cluster.Trial;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.protocol.Obstacles;
import io.merapi.engine.state.State;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reserves for a gang the nodes that will be free first. */
public final class Reserver {
  private final State state;
  private final Reservations reservations;
  private final Outlook outlook;
  private final Vacancies vacancies;
  private final Forecast forecast;

  Reserver(
      State state,
      Reservations reservations,
      Outlook outlook,
      Vacancies vacancies,
      Forecast forecast) {
    this.state = state;
    this.reservations = reservations;
    this.outlook = outlook;
    this.vacancies = vacancies;
    this.forecast = forecast;
  }

  /** Reserves for the goal, or moves its reservation to better nodes. Returns whether it did. */
  public boolean reserve(Goal goal, Reservation.Kind kind) {
    Gang gang = goal.gang();
    Reservation old = reservations.of(gang);
    Reservation next = plan(goal, kind);
    if (old != null) {
      old.reviewedAt = state.now();
    }
    if (next == null || (old != null && !isBetter(next, old))) {
      return false;
    }
    boolean isEndless = forecast.awaitsAnEndlessPod(next);
    if (old == null
        && !gang.isBroken()
        && !vacancies.hasVacancy(Vacancies.Contender.of(goal, kind), isEndless)) {
      Reservation yielding = vacancies.findYielding(goal, kind, isEndless);
      if (yielding == null) {
        return false;
      }
      reservations.takeAway(yielding);
    }
    next.isFirm = old == null ? reservations.hasLapsedFor(gang) : old.isFirm;
    next.reviewedAt = state.now();
    next.isEndless = isEndless;
    reservations.put(next);
    dropThoseSpoiltBy(next);
    return true;
  }

  /** What it would wait for if it had its turn now, or null. Nothing is reserved. */
  public Obstacles.@Nullable Relief reliefFor(Goal goal) {
    Reservation own = reservations.of(goal.gang());
    Reservation planned = own != null ? own : plan(goal, Reservation.Kind.ROOM);
    // The room of those ahead of it comes free in its time, too.
    planned = planned != null ? planned : planBeside(List.of(), goal, Reservation.Kind.ROOM);
    if (planned == null) {
      return null;
    }
    List<Pod> pods = forecast.inTheWayOf(planned);
    Forecast.Start start = forecast.startOf(planned);
    return new Obstacles.Relief(
        pods.size(),
        (int) pods.stream().map(Pod::tenant).distinct().count(),
        start.isKnown() ? start.notBefore() : null);
  }

  private @Nullable Reservation plan(Goal goal, Reservation.Kind kind) {
    Reservation planned = planBeside(respectedBy(goal), goal, kind);
    try (Trial trial = new Trial(state.cluster())) {
      // The members that were chosen may have other rights than those that it would choose first.
      return planned != null && outlook.canJoin(respectedBy(planned.goal), trial, planned)
          ? planned
          : null;
    }
  }

  private @Nullable Reservation planBeside(
      List<Reservation> others, Goal goal, Reservation.Kind kind) {
    List<Spot> taken = others.stream().flatMap(other -> other.spots.stream()).toList();
    try (Trial trial = new Trial(state.cluster())) {
      Clearing.Result<Stay> found =
          Clearing.find(trial, goal, taken, Stay.allBeside(goal.gang(), state, forecast));
      return found == null
          ? null
          : new Reservation(
              kind, goal, found.spots(), found.occupants().stream().map(Stay::pod).toList());
    }
  }

  private List<Reservation> respectedBy(Goal goal) {
    return reservations.allBut(goal.gang()).stream()
        .filter(other -> !vacancies.prevails(goal, other) && !other.lenders.contains(goal.gang()))
        .toList();
  }

  /** Each move is strictly for the better, so the holder cannot be moved about for ever. */
  private boolean isBetter(Reservation next, Reservation old) {
    Forecast.Start nextStart = forecast.startOf(next);
    Forecast.Start oldStart = forecast.startOf(old);
    int extraPods = forecast.inTheWayOf(next).size() - forecast.inTheWayOf(old).size();
    if (forecast.inTheWayOf(next).isEmpty()) {
      return extraPods < 0;
    }
    if (forecast.awaitsAnEndlessPod(next) != forecast.awaitsAnEndlessPod(old)) {
      return forecast.awaitsAnEndlessPod(old);
    }
    return oldStart.isKnown()
        ? nextStart.isKnown() && nextStart.notBefore() < oldStart.notBefore()
        : extraPods < 0 || (extraPods == 0 && nextStart.isKnown());
  }

  private void dropThoseSpoiltBy(Reservation reservation) {
    try (Trial trial = new Trial(state.cluster())) {
      reservations.allBut(reservation.gang()).stream()
          .filter(other ->
              vacancies.prevails(reservation.goal, other)
                  && !(outlook.holds(trial, other) && outlook.holds(trial, reservation)))
          .forEach(reservations::takeAway);
    }
  }
}
