package io.merapi.engine.defragmentation;

import io.merapi.engine.clearing.Goal;
import io.merapi.engine.eviction.Evictions;
import io.merapi.engine.eviction.Movables;
import io.merapi.engine.eviction.Rights;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.reservation.Relocations;
import io.merapi.engine.spec.Defragmentation;
import io.merapi.engine.spec.EvictionPolicy;
import io.merapi.engine.spec.Successors;
import io.merapi.engine.state.State;
import io.merapi.engine.time.Alarm;
import io.merapi.engine.time.Timers;
import io.merapi.engine.time.Timing;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Decides when to repack, and orders the moves. One repacking is under way at a time. */
public final class Defragmenter {

  /** A search looks at every node, so a cluster that keeps changing gets one only so often. */
  private static final long PAUSE = 10_000;

  private final State state;
  private final Evictions evictions;
  private final Relocations relocations;
  private final Successors successors;

  private final Mover mover;
  private final Rescheduler rescheduler;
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
    mover = new Mover(state, evictions, relocations);
    rescheduler = new Rescheduler(state, evictions, relocations, successors, mover);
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
    int mostPods = mover.allowance(alarm);
    Repacking search =
        new Repacking(
            state, evictions.movables(gang, Decision.Ground.MOVE, mostPods, alarm), successors);
    Repacking.Plan plan = relocations.beside(gang, List.of(), () -> search.toStart(goal, mostPods));
    return plan != null && mover.carryOut(plan, gang, mode(), alarm);
  }

  /** Call after each round. Returns whether it has ordered any move. */
  public boolean review(boolean hasChanged) {
    isLookDue |= hasChanged;
    return rescheduler.review() || consolidate();
  }

  private boolean consolidate() {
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
      hasMoved = freeOne(mover.allowance(alarm), alarm);
    }
    isLookDue = false;
    alarm.moment().ifPresentOrElse(nextLook::setFor, nextLook::cancel);
    return hasMoved;
  }

  private boolean freeOne(int mostPods, Alarm alarm) {
    Movables movables = evictions.movables(null, Decision.Ground.CONSOLIDATE, mostPods, alarm);
    Repacking search = new Repacking(state, movables, successors);
    for (Clearance target : Clearance.allOf(state, movables, mostPods)) {
      Repacking.Plan plan =
          search.mayMove(target)
              ? relocations.beside(null, target.closed(), () -> search.toMove(target.units()))
              : null;
      if (plan != null) {
        return mover.carryOut(plan, null, mode(), alarm);
      }
      if (search.isSpent()) {
        break;
      }
    }
    return false;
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
