package io.merapi.engine.eviction;

import io.merapi.engine.clearing.Clearing;
import io.merapi.engine.clearing.Goal;
import io.merapi.engine.cluster.Spot;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.state.State;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Looks for the set of victims that costs least. Any other set than the one just found must lack
 * one of its victims, so the search goes on by sparing each of those in turn.
 */
final class VictimSearch {
  private static final int MOST_SETS = 64;
  private static final int FEWEST_SETS = 6;
  private static final int PODS_IN_ALL_SETS = 200_000;

  /** For each set, a running pod is lifted about once, and a member is placed this often. */
  private static final int WORK_OF_A_MEMBER = 25;

  private final State state;
  private final Goal goal;
  private final Function<List<Victim>, Clearing.@Nullable Result<Victim>> clearing;
  private final Predicate<Choice> isAcceptable;
  private final Deque<Set<Victim>> toSpare = new ArrayDeque<>();
  private final Set<Set<Victim>> seen = new HashSet<>();
  private @Nullable Choice best;

  VictimSearch(
      State state,
      Goal goal,
      Function<List<Victim>, Clearing.@Nullable Result<Victim>> clearing,
      Predicate<Choice> isAcceptable) {
    this.state = state;
    this.goal = goal;
    this.clearing = clearing;
    this.isAcceptable = isAcceptable;
  }

  @Nullable Choice run(List<Victim> candidates) {
    int pods = state.cluster().placedPods() + WORK_OF_A_MEMBER * goal.members().size();
    int sets = Math.clamp(PODS_IN_ALL_SETS / Math.max(1, pods), FEWEST_SETS, MOST_SETS);
    toSpare.add(Set.of());
    while (sets > 0 && !toSpare.isEmpty()) {
      Set<Victim> spared = toSpare.remove();
      if (seen.add(spared)) {
        trySparing(spared, candidates);
        sets--;
      }
    }
    return best;
  }

  private void trySparing(Set<Victim> spared, List<Victim> candidates) {
    List<Victim> open =
        candidates.stream()
            .filter(victim -> !spared.contains(victim) && isLighterThanTheBest(victim.loss))
            .toList();
    Clearing.Result<Victim> found = clearing.apply(open);
    if (found == null) {
      return;
    }
    Choice choice = new Choice(goal, found.occupants(), found.spots());
    boolean isAllowed;
    // A queue deserves no more than it asks for, and only now is it known what that comes to.
    Amounts more = Spot.beyondRequests(found.spots());
    state.askMore(goal.gang(), more, 1);
    try (Toll toll = new Toll(state.shares(), goal.queue(), goal.demandWith(found.spots()))) {
      isAllowed = toll.takeAll(choice.victims());
      if (!isAllowed) {
        // Sparing one at a time would never get past a queue or budget that has many to offer.
        toSpare.addFirst(union(spared, toll.ruledOutAmong(open)));
      }
    }
    state.askMore(goal.gang(), more, -1);
    if (isAllowed && isLighterThanTheBest(choice.loss()) && isAcceptable.test(choice)) {
      best = choice;
    }
    choice.victims().reversed().stream()
        .filter(victim -> !victim.isLeaving())
        .limit(MOST_SETS)
        .forEach(victim -> toSpare.add(union(spared, Stream.of(victim))));
  }

  private boolean isLighterThanTheBest(Loss loss) {
    return best == null || Loss.ORDER.compare(loss, best.loss()) < 0;
  }

  private static Set<Victim> union(Set<Victim> spared, Stream<Victim> more) {
    return Stream.concat(spared.stream(), more).collect(Collectors.toSet());
  }
}
