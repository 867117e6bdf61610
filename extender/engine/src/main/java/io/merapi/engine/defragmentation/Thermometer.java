package io.merapi.engine.defragmentation;

import io.merapi.engine.cluster.Heat;
import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.Spot;
import io.merapi.engine.spec.LoadPolicy;
import io.merapi.engine.spec.MeasuredLoad;
import io.merapi.engine.spec.Rescheduling.Levels;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.state.State;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** The nodes' levels, with the moves counted that their measurements do not show yet. */
final class Thermometer {
  private record Shift(Levels levels, long at) {}

  private final State state;
  private final Map<Node, List<Shift>> shifts = new WeakHashMap<>();

  Thermometer(State state) {
    this.state = state;
  }

  /** Null for a node that has no measurement. */
  @Nullable Levels read(Node node) {
    MeasuredLoad measured = node.heat().measured();
    if (measured == null) {
      return null;
    }
    LoadPolicy policy = state.policy().loads();
    Levels levels = plainLevelsOf(node, measured);
    List<Shift> recent = shifts.getOrDefault(node, new ArrayList<>());
    recent.removeIf(shift -> policy.unseenPart(shift.at(), measured) == 0);
    for (Shift shift : recent) {
      levels = levels.plus(shift.levels(), policy.unseenPart(shift.at(), measured));
    }
    return levels;
  }

  boolean measuresBelow(Node node, Levels marks) {
    MeasuredLoad measured = node.heat().measured();
    return measured != null && plainLevelsOf(node, measured).areAllBelow(marks);
  }

  /** As {@link #read}, for a node that is to take more, where new pods count by their estimates. */
  @Nullable Levels readWarily(Node node) {
    Levels levels = read(node);
    MeasuredLoad measured = node.heat().measured();
    if (levels == null || measured == null) {
      return null;
    }
    Heat.Load expected = node.heat().expected();
    return levels.plus(
        new Levels(expected.cpu() - measured.cpu(), expected.memory() - measured.memory(), 0), 1);
  }

  /**
   * What a running pod is taken to use. Nothing measures single pods, so each is given a part of
   * its node's load in proportion to its estimate.
   */
  Heat.Use useOf(Pod pod) {
    Node home = Objects.requireNonNull(pod.node());
    Levels levels = read(home);
    Heat.Use own = estimateFor(pod);
    if (levels == null) {
      return own;
    }
    Heat.Use all =
        home.pods().stream()
            .map(this::estimateFor)
            .reduce((sum, more) -> sum.plus(more, 1))
            .orElseThrow();
    Heat.Use size = home.heat().size();
    return new Heat.Use(
        Math.round(Math.max(0, levels.cpu()) * size.cpu() * Heat.fraction(own.cpu(), all.cpu())),
        Math.round(
            Math.max(0, levels.memory())
                * size.memory()
                * Heat.fraction(own.memory(), all.memory())));
  }

  /** What one pod of this use comes to on the node. */
  Levels levelsOf(Heat.Use use, Node node) {
    Heat.Use size = node.heat().size();
    return new Levels(
        Heat.fraction(use.cpu(), size.cpu()),
        Heat.fraction(use.memory(), size.memory()),
        podsAsFractionOf(node, 1));
  }

  void noteRelief(Node node, Levels relief) {
    noteShift(node, Levels.NONE.plus(relief, -1));
  }

  /** The new pod will count by its estimate in any case. */
  void noteLanding(Spot spot, Heat.Use use) {
    Heat.Use estimate = Heat.Use.estimatedFor(spot.pod(), state.policy().loads().estimator());
    noteShift(spot.node(), levelsOf(use.max(estimate).plus(estimate, -1), spot.node()));
  }

  private Levels plainLevelsOf(Node node, MeasuredLoad measured) {
    return new Levels(
        measured.cpu(), measured.memory(), podsAsFractionOf(node, node.pods().size()));
  }

  /** The ledger counts the pods by itself. */
  private void noteShift(Node node, Levels change) {
    shifts
        .computeIfAbsent(node, _ -> new ArrayList<>())
        .add(new Shift(new Levels(change.cpu(), change.memory(), 0), state.now()));
  }

  /** A pod that requests only one of the two still uses some of the other. */
  private Heat.Use estimateFor(Pod pod) {
    LoadPolicy.Estimator estimator = state.policy().loads().estimator();
    Heat.Use estimate = Heat.Use.estimatedFor(pod, estimator);
    return new Heat.Use(
        estimate.cpu() > 0 ? estimate.cpu() : estimator.nominalCpu(),
        estimate.memory() > 0 ? estimate.memory() : estimator.nominalMemory());
  }

  private double podsAsFractionOf(Node node, int pods) {
    return Heat.fraction(
        pods, node.allocatable().get(state.cluster().resources().positionOf(Resources.PODS)));
  }
}
