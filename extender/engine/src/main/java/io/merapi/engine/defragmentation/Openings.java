package io.merapi.engine.defragmentation;

import io.merapi.engine.clearing.Goal;
import io.merapi.engine.clearing.Occupant;
import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.Trial;
import io.merapi.engine.eviction.Movables;
import io.merapi.engine.eviction.Victim;
import io.merapi.engine.placement.Batch;
import io.merapi.engine.placement.Room;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.state.State;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the least sets of movable pods whose going would let one more member onto a node. */
final class Openings {
  private static final int MOST_BATCHES = 8;
  private static final int MOST_NODES = 128;
  private static final int MOST_TRIES_ON_A_NODE = 48;
  private static final int NODES_IN_A_STEP = 16;

  record Opening(Node node, List<Victim> units) implements Occupant {
    @Override
    public List<Pod> pods() {
      return units.stream().flatMap(unit -> unit.pods().stream()).toList();
    }
  }

  private final State state;
  private final Movables movables;
  private final Predicate<Victim> hasSuccessors;
  private final Trial trial;
  private final IntConsumer effort;
  private int triesLeft;

  Openings(
      State state,
      Movables movables,
      Predicate<Victim> hasSuccessors,
      Trial trial,
      IntConsumer effort) {
    this.state = state;
    this.movables = movables;
    this.hasSuccessors = hasSuccessors;
    this.trial = trial;
    this.effort = effort;
  }

  static int countPods(List<Victim> units) {
    return units.stream().mapToInt(unit -> unit.pods().size()).sum();
  }

  /**
   * The fewest pods first, then the smallest, which are the easiest to house, then the youngest.
   */
  List<Opening> forGoal(Goal goal, List<Victim> lifted, int mostPods) {
    Set<Opening> found = new LinkedHashSet<>();
    for (Batch batch : goal.batches().stream().limit(MOST_BATCHES).toList()) {
      for (Node node : nearestNodes(batch.sample(), mostPods)) {
        List<Victim> units =
            movables.on(node).stream()
                .filter(unit -> !lifted.contains(unit) && unit.pods().size() <= mostPods)
                .filter(unit -> unit.pods().stream().allMatch(pod -> pod.node() != null))
                .sorted(Comparator.comparingDouble(unit -> -sizeOf(List.of(unit))))
                .toList();
        triesLeft = MOST_TRIES_ON_A_NODE;
        long room = Room.in(List.of(node), batch.sample());
        extend(
            new Opening(node, List.of()),
            units,
            mostPods,
            () -> Room.in(List.of(node), batch.sample()) > room,
            found);
      }
    }
    List<Opening> inOrder =
        found.stream()
            .sorted(
                Comparator.comparingInt((Opening each) -> countPods(each.units()))
                    .thenComparingDouble(each -> sizeOf(each.units()))
                    .thenComparingDouble(
                        each -> each.units().stream().mapToDouble(Victim::work).sum()))
            .toList();
    return fewOfEachKind(inOrder, goal);
  }

  /** A hundred openings that fail for one reason must not crowd out one that differs. */
  private List<Opening> fewOfEachKind(List<Opening> inOrder, Goal goal) {
    Map<List<Object>, Integer> counts = new HashMap<>();
    List<Opening> kept = new ArrayList<>();
    for (Opening opening : inOrder) {
      List<Object> kind =
          List.of(
              goal.gang().topologyWishes().isEmpty()
                  ? opening.node().used().snapshot()
                  : state.topology().tree().ownerOf(opening.node()),
              opening.pods().stream().map(Pod::request).toList());
      if (counts.getOrDefault(kind, 0) <= goal.members().size()
          && opening.units().stream().allMatch(hasSuccessors)) {
        counts.merge(kind, 1, Integer::sum);
        kept.add(opening);
      }
    }
    return kept;
  }

  private void extend(
      Opening begun, List<Victim> units, int podsLeft, BooleanSupplier isOpen, Set<Opening> found) {
    for (int index = 0; index < units.size() && triesLeft > 0; index++) {
      Victim unit = units.get(index);
      if (unit.pods().size() <= podsLeft
          && unit.pods().stream().allMatch(pod -> pod.node() != null)) {
        triesLeft--;
        effort.accept(unit.pods().size());
        int mark = trial.mark();
        unit.pods().forEach(trial::lift);
        Opening next =
            new Opening(
                begun.node(), Stream.concat(begun.units().stream(), Stream.of(unit)).toList());
        if (isOpen.getAsBoolean()) {
          found.add(next);
        } else {
          extend(
              next,
              units.subList(index + 1, units.size()),
              podsLeft - unit.pods().size(),
              isOpen,
              found);
        }
        trial.undoTo(mark);
      }
    }
  }

  /** Of the nodes with something to move, those that lack least for one more such pod. */
  private List<Node> nearestNodes(Pod pod, int mostPods) {
    Collection<Node> all = state.cluster().nodes().all();
    effort.accept(all.size() / NODES_IN_A_STEP);
    return all.stream()
        .filter(node -> !node.pods().isEmpty() && pod.shape().fitsEmpty(node))
        .map(node -> Map.entry(node, lackOn(node, pod.request())))
        .sorted(
            Map.Entry.<Node, Double>comparingByValue()
                .thenComparing(Map.Entry::getKey, Node.BY_NAME))
        .map(Map.Entry::getKey)
        .filter(node -> movables.on(node).stream().anyMatch(unit -> unit.pods().size() <= mostPods))
        .limit(MOST_NODES)
        .toList();
  }

  private static double lackOn(Node node, Amounts request) {
    double copies = node.roomFor(request) + 1.0;
    double lack = 0;
    for (int resource = 0; resource < request.size(); resource++) {
      if (request.get(resource) > 0) {
        lack = Math.max(lack, copies - (double) node.free(resource) / request.get(resource));
      }
    }
    return lack;
  }

  private double sizeOf(List<Victim> units) {
    return units.stream()
        .flatMap(unit -> unit.pods().stream())
        .mapToDouble(pod -> state.shares().dominantShare(pod.request()))
        .sum();
  }
}
