package io.merapi.hub.dispatch;

import io.merapi.hub.workload.Workload;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that it takes to look for members for one unit, with no lock. */
record Inquiry(Workload workload, Wish.Place wish, Tariff tariff, List<Candidate> members) {
  /** Null unless it wishes for members. Call with its lock. */
  static @Nullable Inquiry of(Unit unit, Units units) {
    Workload workload = unit.owner();
    return workload != null && unit.grant == null && unit.wish instanceof Wish.Place place
        ? new Inquiry(workload, place, units.tariffOf(unit), units.candidatesFor(unit))
        : null;
  }

  Outcome search(Layout.Goal goal) {
    return Search.of(workload, wish, tariff, members, goal);
  }

  boolean isHopeless() {
    return search(Layout.Goal.EVER) instanceof Outcome.Refused;
  }
}
