package io.merapi.engine.defragmentation;

import io.merapi.engine.cluster.Pod;
import io.merapi.engine.eviction.Evictions;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.reservation.Relocations;
import io.merapi.engine.spec.Defragmentation;
import io.merapi.engine.spec.EvictionPolicy;
import io.merapi.engine.state.State;
import io.merapi.engine.time.Alarm;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Orders moves, within the limits that hold for all of them. */
final class Mover {
  private static final long HOUR = 60 * 60_000;

  private final State state;
  private final Evictions evictions;
  private final Relocations relocations;

  /** When each pod of the last hour was moved. */
  private final Deque<Long> moves = new ArrayDeque<>();

  Mover(State state, Evictions evictions, Relocations relocations) {
    this.state = state;
    this.evictions = evictions;
    this.relocations = relocations;
  }

  /** Returns whether the pods will go. */
  boolean carryOut(
      Repacking.Plan plan, @Nullable Gang winner, EvictionPolicy.Mode mode, Alarm alarm) {
    List<Pod> movers = plan.units().stream().flatMap(unit -> unit.pods().stream()).toList();
    boolean isOrdered =
        relocations.spoilNothing(winner, movers, plan.landings())
            && evictions.orderMoves(winner, plan.destinations(), mode, alarm);
    if (!isOrdered) {
      plan.moves().forEach(move -> state.gangs().discard(move.landing().goal().gang()));
      return false;
    }
    movers.forEach(_ -> moves.add(state.now()));
    if (plan.start() != null) {
      relocations.claim(plan.start(), movers);
    }
    plan.moves()
        .forEach(move -> relocations.claimForDraft(move.landing(), movers, move.unit().pods()));
    return true;
  }

  /** How many pods may be moved now. */
  int allowance(Alarm alarm) {
    Defragmentation limits = state.policy().defragmentation();
    while (!moves.isEmpty() && moves.element() + HOUR <= state.now()) {
      moves.remove();
    }
    int left = limits.podsPerHour() - moves.size();
    if (left < limits.podsAtOnce() && !moves.isEmpty()) {
      alarm.ringBy(moves.element() + HOUR);
    }
    return Math.min(left, limits.podsAtOnce());
  }
}
