package io.merapi.engine.eviction;

import io.merapi.engine.clearing.Goal;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.Spot;
import io.merapi.engine.gang.Gang;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Victims, and where a gang's members go once they have left. */
public final class Choice {
  private final Goal goal;
  private final List<Victim> victims;
  private final List<Spot> spots;
  private final Loss loss;

  Choice(Goal goal, List<Victim> chosen, List<Spot> spots) {
    Set<Gang> whole =
        chosen.stream()
            .filter(victim -> victim.isWhole)
            .map(Victim::gang)
            .collect(Collectors.toSet());
    this.goal = goal;
    this.victims =
        chosen.stream()
            .filter(
                victim -> victim.isWhole || victim.isLeaving() || !whole.contains(victim.gang()))
            .toList();
    this.spots = spots;
    this.loss = victims.stream().map(victim -> victim.loss).reduce(Loss.NOTHING, Loss::plus);
  }

  public List<Spot> spots() {
    return spots;
  }

  /** Every pod that must go, those that are leaving anyway included. */
  public List<Pod> pods() {
    return victims.stream().flatMap(victim -> victim.pods().stream()).toList();
  }

  public boolean evictsNobody() {
    return victims.stream().allMatch(Victim::isLeaving);
  }

  Goal goal() {
    return goal;
  }

  List<Victim> victims() {
    return victims;
  }

  /** Those that are not leaving anyway. */
  List<Victim> evicted() {
    return victims.stream().filter(victim -> !victim.isLeaving()).toList();
  }

  Loss loss() {
    return loss;
  }
}
