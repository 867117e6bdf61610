package io.merapi.engine.clearing;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.SetMap;
import io.merapi.engine.cluster.Spot;
import io.merapi.engine.cluster.Trial;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.topology.Domain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds occupants whose going would let a gang start. It lifts them in the order given until the
 * gang fits, and then puts back each that can stay, the last first.
 */
public final class Clearing<T extends Occupant> {
  /** Beyond so many occupants, the gang is not placed anew to see whether one more could stay. */
  private static final int MOST_TO_SQUEEZE = 64;

  /** The occupants that must go, in the order given, and where the gang's members go then. */
  public record Result<T>(List<T> occupants, List<Spot> spots) {}

  private final Trial trial;
  private final Goal goal;
  private final Map<Pod, Spot> origins = new HashMap<>();
  private final Map<Pod, Integer> timesLifted = new HashMap<>();

  private Clearing(Trial trial, Goal goal) {
    this.trial = trial;
    this.goal = goal;
  }

  /**
   * Null if the gang would not fit whichever went. It leaves the trial as it was.
   *
   * @param taken spots that other gangs are going to take, which may over-commit their nodes for
   *     now
   */
  public static <T extends Occupant> @Nullable Result<T> find(
      Trial trial, Goal goal, List<Spot> taken, List<T> occupants) {
    int mark = trial.mark();
    taken.forEach(trial::place);
    List<T> strangers =
        occupants.stream()
            .filter(occupant -> occupant.pods().stream().noneMatch(goal::seeksCompanyOf))
            .toList();
    // More room is of no use to a gang that has lost the company that its affinity asks for.
    Result<T> result = search(trial, goal, strangers);
    if (result == null && strangers.size() < occupants.size()) {
      result = search(trial, goal, occupants);
    }
    trial.undoTo(mark);
    return result;
  }

  private static <T extends Occupant> @Nullable Result<T> search(
      Trial trial, Goal goal, List<T> occupants) {
    int mark = trial.mark();
    Clearing<T> clearing = new Clearing<>(trial, goal);
    Result<T> result = clearing.liftFewest(occupants);
    if (result != null) {
      result = clearing.squeeze(clearing.reprieve(result));
    }
    trial.undoTo(mark);
    return result;
  }

  /** The sums come first, as they cost far less than a placement and often lead right to it. */
  private @Nullable Result<T> liftFewest(List<T> occupants) {
    Result<T> bySums = liftUntil(occupants, 0, () -> goal.mightFit() ? List.of() : null);
    return bySums == null
        ? null
        : liftUntil(occupants, bySums.occupants().size(), () -> goal.findSpots(trial));
  }

  /** Doubles the number lifted until the probe finds spots, and then halves the difference. */
  private @Nullable Result<T> liftUntil(
      List<T> occupants, int lifted, Supplier<@Nullable List<Spot>> probe) {
    int tooFew = lifted - 1;
    int enough = lifted;
    List<Spot> spots = probe.get();
    while (spots == null) {
      if (enough == occupants.size()) {
        return null;
      }
      tooFew = enough;
      enough = Math.min(occupants.size(), 2 * enough - lifted + 1);
      occupants.subList(tooFew, enough).forEach(this::lift);
      spots = probe.get();
    }
    while (enough - tooFew > 1) {
      int middle = (tooFew + enough) / 2;
      occupants.subList(middle, enough).forEach(this::putBack);
      List<Spot> found = probe.get();
      if (found == null) {
        occupants.subList(middle, enough).forEach(this::lift);
        tooFew = middle;
      } else {
        spots = found;
        enough = middle;
      }
    }
    return new Result<>(occupants.subList(0, enough), spots);
  }

  private Result<T> reprieve(Result<T> lifted) {
    List<Spot> spots = lifted.spots();
    Amounts demand = Spot.demandOf(spots);
    List<Domain> domains = goal.domainsAround(spots);
    boolean isIndependent = goal.isIndependent();
    SetMap<Node, Spot> byNode = new SetMap<>();
    spots.forEach(spot -> byNode.add(spot.node(), spot));
    List<T> needed = new ArrayList<>();
    for (T occupant : lifted.occupants().reversed()) {
      putBack(occupant);
      List<Spot> atRisk =
          isIndependent
              ? occupant.pods().stream()
                  .map(pod -> originOf(pod).node())
                  .distinct()
                  .flatMap(node -> byNode.get(node).stream())
                  .toList()
              : spots;
      if (!goal.isAllowed(demand, domains) || !Goal.fit(trial, atRisk)) {
        lift(occupant);
        needed.add(occupant);
      }
    }
    return new Result<>(needed.reversed(), spots);
  }

  /** An occupant that is in the way of these spots may be in the way of no others. */
  private Result<T> squeeze(Result<T> lifted) {
    if (lifted.occupants().size() > MOST_TO_SQUEEZE) {
      return lifted;
    }
    List<Spot> spots = lifted.spots();
    List<T> needed = new ArrayList<>();
    for (T occupant : lifted.occupants().reversed()) {
      putBack(occupant);
      List<Spot> found = goal.findSpots(trial);
      if (found == null) {
        lift(occupant);
        needed.add(occupant);
      } else {
        spots = found;
      }
    }
    return new Result<>(List.copyOf(needed.reversed()), spots);
  }

  private void lift(T occupant) {
    for (Pod pod : occupant.pods()) {
      if (timesLifted.merge(pod, 1, Integer::sum) == 1) {
        origins.put(pod, Spot.of(pod));
        trial.lift(pod);
      }
    }
  }

  private void putBack(T occupant) {
    for (Pod pod : occupant.pods()) {
      if (timesLifted.merge(pod, -1, Integer::sum) == 0) {
        trial.place(originOf(pod));
      }
    }
  }

  private Spot originOf(Pod pod) {
    return Objects.requireNonNull(origins.get(pod));
  }
}
