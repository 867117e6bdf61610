package io.merapi.engine.reservation;

import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.Spot;
import io.merapi.engine.cluster.Trial;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.protocol.Booking;
import io.merapi.engine.state.State;
import io.merapi.engine.time.Alarm;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps each reservation sound while its holder waits, and says what is expected of it. */
public final class Upkeep {
  private final State state;
  private final Reservations reservations;
  private final Outlook outlook;
  private final Forecast forecast;

  Upkeep(State state, Reservations reservations, Outlook outlook, Forecast forecast) {
    this.state = state;
    this.reservations = reservations;
    this.outlook = outlook;
    this.forecast = forecast;
  }

  /**
   * Sees that a reservation can still be taken up, on its spots or on others, or else lets it
   * lapse. Returns whether it was moved.
   */
  public boolean renew(Reservation reservation, boolean mayMove) {
    try (Trial trial = new Trial(state.cluster())) {
      if (isStuck(reservation) || (!reservation.isClaim() && state.policy().reservations() == 0)) {
        reservations.lapse(reservation);
      } else if (!outlook.holds(trial, reservation)) {
        List<Spot> spots = mayMove ? outlook.findOtherSpots(trial, reservation) : null;
        if (spots == null) {
          reservations.lapse(reservation);
        } else {
          reservations.move(reservation, spots);
          return true;
        }
      }
      return false;
    }
  }

  /** A claim counts toward its queue's guarantee and share, so no gang may go by a dead one. */
  public void dropStuckClaims() {
    reservations.all().stream()
        .filter(reservation -> reservation.isClaim() && isStuck(reservation))
        .toList()
        .forEach(reservations::lapse);
  }

  /** Call when its holder has had a turn and still waits, for what this kind says. */
  public void noteWaiting(Reservation reservation, Reservation.Kind kind, Alarm alarm) {
    for (Pod pod : reservation.awaited()) {
      Long end = forecast.endOf(pod);
      alarm.ringBy(end == null ? Long.MAX_VALUE : end);
    }
    if (reservation.isClaim()) {
      return;
    }
    Forecast.Start start = forecast.startOf(reservation);
    boolean isEndless = forecast.awaitsAnEndlessPod(reservation);
    if (reservation.kind != kind
        || reservation.isEndless != isEndless
        || !start.equals(reservation.lastStart)) {
      reservations.noteChange();
    }
    reservation.kind = kind;
    reservation.lastStart = start;
    reservation.isEndless = isEndless;
    int resource = state.shares().dominantResource(reservation.goal.demand());
    reservation.isFirm |=
        reservation.hasSeenAPodGo
            || (resource >= 0
                && Outlook.keptFor(List.of(reservation)).values().stream()
                    .anyMatch(kept -> kept.get(resource) > 0));
  }

  /** What the gang's PodGroup should show, or null. */
  public @Nullable Booking bookingOf(Gang gang) {
    Reservation reservation = reservations.of(gang);
    if (reservation == null) {
      return null;
    }
    Forecast.Start start = forecast.startOf(reservation);
    return new Booking(reservation.nodeNames(), start.isKnown() ? start.notBefore() : null);
  }

  private boolean isStuck(Reservation reservation) {
    return reservation.awaited().stream()
        .anyMatch(
            pod -> !forecast.isLeaving(pod) && (reservation.isClaim() || pod.spec().terminating()));
  }
}
