package io.merapi.engine.defragmentation;

import io.merapi.engine.cluster.Heat;
import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.Spot;
import io.merapi.engine.eviction.Evictions;
import io.merapi.engine.eviction.Movables;
import io.merapi.engine.eviction.Victim;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.reservation.Relocations;
import io.merapi.engine.spec.EvictionPolicy;
import io.merapi.engine.spec.Rescheduling;
import io.merapi.engine.spec.Rescheduling.Levels;
import io.merapi.engine.spec.Successors;
import io.merapi.engine.state.State;
import io.merapi.engine.time.Alarm;
import io.merapi.engine.time.Timers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Moves pods from hot nodes to cool ones that they will not make hot, one gang at a time. A lent
 * node takes none, as it would send them back.
 */
final class Rescheduler {
  /** Each try looks at every node. */
  private static final int MOST_TRIES = 100;

  private enum Result {
    MOVED,
    /** In a dry run, which relieves no node, and so names one move for each. */
    NAMED,
    IMPOSSIBLE
  }

  private final State state;
  private final Evictions evictions;
  private final Relocations relocations;
  private final Successors successors;
  private final Mover mover;
  private final Thermometer thermometer;
  private final Timers.Timer nextLook;
  private @Nullable Rescheduling timedFor;
  private boolean isLookDue;

  /** So that units which can go nowhere do not use up the tries of every look. */
  private final Set<String> triedInVain = new HashSet<>();

  Rescheduler(
      State state,
      Evictions evictions,
      Relocations relocations,
      Successors successors,
      Mover mover) {
    this.state = state;
    this.evictions = evictions;
    this.relocations = relocations;
    this.successors = successors;
    this.mover = mover;
    thermometer = new Thermometer(state);
    nextLook = state.timers().create(() -> isLookDue = true);
  }

  /** Returns whether it has ordered a move. A look goes on until nothing more can be moved. */
  boolean review() {
    Rescheduling rules = state.policy().loads().rescheduling();
    if (!Objects.equals(rules, timedFor)) {
      timedFor = rules;
      rest(rules);
    }
    if (rules == null || !isLookDue || relocations.areUnderWay()) {
      return false;
    }
    if (state.policy().eviction().mode() != EvictionPolicy.Mode.OFF && moveOne(rules)) {
      return true;
    }
    rest(rules);
    return false;
  }

  private void rest(@Nullable Rescheduling rules) {
    isLookDue = false;
    if (rules == null) {
      nextLook.cancel();
    } else {
      nextLook.setFor(state.now() + rules.interval());
    }
  }

  private boolean moveOne(Rescheduling rules) {
    Map<Node, Levels> cool = new HashMap<>();
    Map<Node, Levels> hot = new LinkedHashMap<>();
    for (Node node : state.cluster().nodes().all()) {
      Levels levels = thermometer.read(node);
      Levels wary = thermometer.readWarily(node);
      if (levels != null && levels.excessOver(rules.hot()) > 0) {
        hot.put(node, levels);
      } else if (wary != null
          && state.cluster().nodes().zones().of(node) == null
          && thermometer.measuresBelow(node, rules.cool())) {
        cool.put(node, wary);
      }
    }
    Alarm unheeded = new Alarm(state.now());
    int mostPods = mover.allowance(unheeded);
    Movables movables = evictions.movables(null, Decision.Ground.RESCHEDULE, mostPods, unheeded);
    List<Node> hottestFirst = new ArrayList<>(cool.isEmpty() ? Set.of() : hot.keySet());
    hottestFirst.sort(
        Comparator.comparingDouble(
            node -> -hot.getOrDefault(node, Levels.NONE).excessOver(rules.hot())));
    int tries = 0;
    for (Node node : hottestFirst) {
      for (Victim unit : candidatesOn(node, movables, rules, mostPods)) {
        Result result = move(unit, movables, cool, rules, unheeded);
        if (result == Result.MOVED) {
          return true;
        }
        if (++tries == MOST_TRIES) {
          return false;
        }
        if (result == Result.NAMED) {
          break;
        }
        triedInVain.add(keyOf(unit));
      }
    }
    triedInVain.clear();
    return false;
  }

  /** The lowest priority first, then the fewest pods, then the one that relieves the node most. */
  private List<Victim> candidatesOn(
      Node node, Movables movables, Rescheduling rules, int mostPods) {
    Map<Victim, Double> relief = new LinkedHashMap<>();
    for (Victim unit : movables.on(node)) {
      if (unit.pods().size() <= mostPods
          && !triedInVain.contains(keyOf(unit))
          && isChosen(unit, rules)) {
        Levels levels = Objects.requireNonNull(thermometer.read(node));
        Levels after = levels.plus(weightsAtHome(unit).getOrDefault(node, Levels.NONE), -1);
        relief.put(unit, levels.excessOver(rules.hot()) - after.excessOver(rules.hot()));
      }
    }
    return relief.keySet().stream()
        .filter(unit -> relief.getOrDefault(unit, 0.0) > 0)
        .sorted(
            Comparator.comparingInt((Victim unit) -> unit.gang().priority())
                .thenComparingInt(unit -> unit.pods().size())
                .thenComparingDouble(unit -> -relief.getOrDefault(unit, 0.0))
                .thenComparing(Rescheduler::keyOf))
        .toList();
  }

  private static boolean isChosen(Victim unit, Rescheduling rules) {
    return (rules.queues().isEmpty()
            || rules.queues().contains(Objects.requireNonNull(unit.gang().queue()).name()))
        && unit.pods().stream()
            .allMatch(pod ->
                pod.spec().labels().entrySet().containsAll(rules.labels().entrySet())
                    && (!rules.onlyRevocable() || pod.isRevocable()));
  }

  private Result move(
      Victim unit, Movables movables, Map<Node, Levels> cool, Rescheduling rules, Alarm alarm) {
    Map<Pod, Heat.Use> uses = new LinkedHashMap<>();
    unit.pods().forEach(pod -> uses.put(pod, thermometer.useOf(pod)));
    Heat.Use heaviest = uses.values().stream().reduce(Heat.Use::max).orElseThrow();
    Repacking search = new Repacking(state, movables, successors);
    Map<Node, Integer> places = new HashMap<>();
    cool.forEach(
        (node, levels) -> places.put(node, placesOn(node, levels, heaviest, rules, uses.size())));
    Repacking.Plan plan =
        search.mayMove(List.of(unit))
            ? relocations.within(places, () -> search.toMove(List.of(unit)))
            : null;
    Map<Node, Levels> relief = weightsAtHome(unit);
    EvictionPolicy.Mode mode = state.policy().eviction().mode();
    if (plan == null || !mover.carryOut(plan, null, mode, alarm)) {
      return plan != null && mode == EvictionPolicy.Mode.DRY_RUN ? Result.NAMED : Result.IMPOSSIBLE;
    }
    relief.forEach(thermometer::noteRelief);
    for (Spot spot : plan.moves().getFirst().landing().spots()) {
      thermometer.noteLanding(spot, heaviest);
    }
    return Result.MOVED;
  }

  /** How many such pods a node can take without growing hot. */
  private int placesOn(Node node, Levels levels, Heat.Use use, Rescheduling rules, int most) {
    Levels each = thermometer.levelsOf(use, node);
    int places = 0;
    while (places < most && levels.plus(each, places + 1).excessOver(rules.hot()) <= 0) {
      places++;
    }
    return places;
  }

  private Map<Node, Levels> weightsAtHome(Victim unit) {
    Map<Node, Levels> weights = new HashMap<>();
    for (Pod pod : unit.pods()) {
      Node home = Objects.requireNonNull(pod.node());
      weights.merge(
          home,
          thermometer.levelsOf(thermometer.useOf(pod), home),
          (sum, more) -> sum.plus(more, 1));
    }
    return weights;
  }

  private static String keyOf(Victim unit) {
    return unit.pods().getFirst().spec().ref().uid() + "/" + unit.pods().size();
  }
}
