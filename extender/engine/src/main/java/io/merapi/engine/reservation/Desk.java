package io.merapi.engine.reservation;

import io.merapi.engine.eviction.Departures;
import io.merapi.engine.eviction.Evictions;
import io.merapi.engine.eviction.Rights;
import io.merapi.engine.state.State;

/** The parts of this package that the planner works with, put together. */
public record Desk(
    Reservations reservations,
    Backfill backfill,
    Claims claims,
    Vacancies vacancies,
    Reserver reserver,
    Upkeep upkeep,
    Relocations relocations) {
  public static Desk open(
      State state,
      Reservations reservations,
      Line line,
      Rights rights,
      Departures departures,
      Evictions evictions) {
    Forecast forecast = new Forecast(state, departures);
    Outlook outlook = new Outlook(reservations, forecast);
    Precedence precedence = new Precedence(state, line, rights, forecast);
    Vacancies vacancies = new Vacancies(state, reservations, precedence);
    Upkeep upkeep = new Upkeep(state, reservations, outlook, forecast);
    return new Desk(
        reservations,
        new Backfill(state, reservations, outlook, precedence),
        new Claims(state, reservations, outlook, precedence, evictions),
        vacancies,
        new Reserver(state, reservations, outlook, vacancies, forecast),
        upkeep,
        new Relocations(state, reservations, outlook, forecast, upkeep));
  }
}
