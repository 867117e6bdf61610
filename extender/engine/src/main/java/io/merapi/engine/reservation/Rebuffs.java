package io.merapi.engine.reservation;

import io.merapi.engine.clearing.Goal;
import io.merapi.engine.gang.Quorum;
import io.merapi.engine.placement.Batch;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.spec.TopologyWish;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finding that a gang is barred takes several searches, which a backlog of like gangs shares. */
final class Rebuffs {
  private record Likeness(
      Queue queue,
      List<Batch.Likeness> members,
      Quorum wanted,
      @Nullable TopologyWish topology,
      Amounts demand) {}

  private final Reservations reservations;
  private final Map<Likeness, Map<Reservation, Precedence.Right>> barred = new HashMap<>();

  Rebuffs(Reservations reservations) {
    this.reservations = reservations;
  }

  /** Notes that the goal was barred while it had these rights. */
  void note(Goal goal, Map<Reservation, Precedence.Right> rights) {
    if (isLikeOthers(goal)) {
      barred.put(likenessOf(goal), rights);
    }
  }

  /** The rights with which a like goal was barred, or null. */
  @Nullable Map<Reservation, Precedence.Right> ofOneLike(Goal goal) {
    return barred.isEmpty() || !isLikeOthers(goal) ? null : barred.get(likenessOf(goal));
  }

  void forget() {
    barred.clear();
  }

  private boolean isLikeOthers(Goal goal) {
    return goal.gang().live() == 0 && reservations.of(goal.gang()) == null && goal.isIndependent();
  }

  private static Likeness likenessOf(Goal goal) {
    return new Likeness(
        goal.queue(),
        goal.members().stream().map(Batch.Likeness::of).toList(),
        goal.gang().shortfall(),
        goal.gang().topology(),
        goal.demand());
  }
}
