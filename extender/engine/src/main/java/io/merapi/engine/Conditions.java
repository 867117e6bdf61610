package io.merapi.engine;

import io.merapi.engine.barrier.Plans;
import io.merapi.engine.cluster.Zones;
import io.merapi.engine.planner.Agenda;
import io.merapi.engine.spec.Lending;
import io.merapi.engine.spec.MeasuredLoad;
import io.merapi.engine.state.State;
import io.merapi.engine.time.Timers;
import java.util.Map;

/** Keeps the nodes' heat and the open revocable zones in step with measurements and the clock. */
final class Conditions {
  private final State state;
  private final Plans plans;
  private final Agenda agenda;
  private final Timers.Timer nextHours;

  Conditions(State state, Plans plans, Agenda agenda) {
    this.state = state;
    this.plans = plans;
    this.agenda = agenda;
    nextHours = state.timers().create(this::reviewZones);
  }

  void notePolicyChanged() {
    measure(state.cluster().nodes().measurements());
    reviewZones();
  }

  void measure(Map<String, MeasuredLoad> byNode) {
    if (state.cluster().measure(state.policy().loads(), byNode)) {
      agenda.stir();
    }
  }

  private void reviewZones() {
    Lending lending = state.policy().lending();
    Zones zones = lending == null ? Zones.NONE : new Zones(lending, lending.openAt(state.now()));
    if (!zones.equals(state.cluster().nodes().zones())) {
      state.cluster().setZones(zones);
      plans.plannedNodes().forEach(plans::recheck);
    }
    long next = lending == null ? Long.MAX_VALUE : lending.nextChangeAfter(state.now());
    if (next == Long.MAX_VALUE) {
      nextHours.cancel();
    } else {
      nextHours.setFor(next);
    }
  }
}
