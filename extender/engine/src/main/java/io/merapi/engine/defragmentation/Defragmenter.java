package io.merapi.engine.defragmentation;

import io.merapi.engine.clearing.Goal;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.eviction.Evictions;
import io.merapi.engine.eviction.Movables;
import io.merapi.engine.eviction.Rights;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.reservation.Relocations;
import io.merapi.engine.spec.Defragmentation;
import io.merapi.engine.spec.EvictionPolicy;
import io.merapi.engine.spec.Successors;
import io.merapi.engine.state.State;
import io.merapi.engine.time.Alarm;
import io.merapi.engine.time.Timers;
import io.merapi.engine.time.Timing;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Decides when to repack, and orders the moves. One repacking is under way at a time. */
public final class Defragmenter {
  private static final long HOUR = 60 * 60_000;

  /** A search looks at every node, so a cluster that keeps changing gets one only so often. */
  private static final long PAUSE = 10_000;

  private final State state;
  private final Evictions evictions;
  private final Relocations relocations;
  private final Successors successors;

  /** When each pod of the last hour was moved. */
  private final Deque<Long> moves = new ArrayDeque<>();

  private final Timers.Timer nextLook;
  private final Map<Gang, Long> searchedAt = new WeakHashMap<>();
  private long lookedAt = Long.MIN_VALUE;
  private boolean isLookDue = true;

  public Defragmenter(
      State state, Evictions evictions, Relocations relocations, Successors successors) {
    this.state = state;
    this.evictions = evictions;
    this.relocations = relocations;
    this.successors = successors;
    nextLook = state.timers().create(() -> isLookDue = true);
  }

  /**
   * Moves pods for a gang that holds a reservation, if that lets it start. Returns whether it did.
   *
   * @param expectedStart when it is expected to start anyway, or null
   */
  public boolean makeRoomFor(Goal goal, @Nullable Long expectedStart, Alarm alarm) {
    Gang gang = goal.gang();
    long patience = policy().patience();
    if (mode() == EvictionPolicy.Mode.OFF
        || relocations.areUnderWay()
        || !Rights.wouldDisturb(gang)
        || goal.demand().copiesIn(state.topology().tree().whole().free()) < 1
        || (expectedStart != null && expectedStart < state.now() + patience)
        || !alarm.hasCome(Timing.after(gang.membersChangedAt(), patience))
        || !goal.members().stream().allMatch(each -> alarm.hasCome(each.setbacks().mayEvictAt()))
        || !alarm.hasCome(searchedAt.getOrDefault(gang, Long.MIN_VALUE) + PAUSE)) {
      return false;
    }
    searchedAt.put(gang, state.now());
    int mostPods = allowance(alarm);
    Repacking search = new Repacking(state, evictions.movables(gang, mostPods, alarm), successors);
    Repacking.Plan plan = relocations.beside(gang, List.of(), () -> search.toStart(goal, mostPods));
    return plan != null && carryOut(plan, gang, alarm);
  }

  /** Call after each round. Returns whether it has ordered any move. */
  public boolean consolidate(boolean hasChanged) {
    isLookDue |= hasChanged;
    if (!isLookDue
        || mode() == EvictionPolicy.Mode.OFF
        || !(policy().freesNodes() || policy().freesRacks())
        || relocations.areUnderWay()) {
      return false;
    }
    Alarm alarm = new Alarm(state.now());
    boolean hasMoved = false;
    if (alarm.hasCome(lookedAt + PAUSE)) {
      lookedAt = state.now();
      hasMoved = freeOne(allowance(alarm), alarm);
    }
    isLookDue = false;
    alarm.moment().ifPresentOrElse(nextLook::setFor, nextLook::cancel);
    return hasMoved;
  }

  private boolean freeOne(int mostPods, Alarm alarm) {
    Movables movables = evictions.movables(null, mostPods, alarm);
    Repacking search = new Repacking(state, movables, successors);
    for (Clearance target : Clearance.allOf(state, movables, mostPods)) {
      Repacking.Plan plan =
          search.mayMove(target)
              ? relocations.beside(null, target.closed(), () -> search.toMove(target.units()))
              : null;
      if (plan != null) {
        return carryOut(plan, null, alarm);
      }
      if (search.isSpent()) {
        break;
      }
    }
    return false;
  }

  private boolean carryOut(Repacking.Plan plan, @Nullable Gang winner, Alarm alarm) {
    List<Pod> movers = plan.units().stream().flatMap(unit -> unit.pods().stream()).toList();
    boolean isOrdered =
        relocations.spoilNothing(winner, movers, plan.landings())
            && evictions.orderMoves(winner, plan.destinations(), mode(), alarm);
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
  private int allowance(Alarm alarm) {
    while (!moves.isEmpty() && moves.element() + HOUR <= state.now()) {
      moves.remove();
    }
    int left = policy().podsPerHour() - moves.size();
    if (left < policy().podsAtOnce() && !moves.isEmpty()) {
      alarm.ringBy(moves.element() + HOUR);
    }
    return Math.min(left, policy().podsAtOnce());
  }

  /** The stricter of its own switch and that of all eviction. */
  private EvictionPolicy.Mode mode() {
    EvictionPolicy.Mode ofAll = state.policy().eviction().mode();
    return ofAll.compareTo(policy().mode()) > 0 ? ofAll : policy().mode();
  }

  private Defragmentation policy() {
    return state.policy().defragmentation();
  }
}
