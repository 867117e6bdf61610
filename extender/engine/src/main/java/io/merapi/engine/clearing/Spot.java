package io.merapi.engine.clearing;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.resource.Amounts;
import java.util.List;
import java.util.Objects;

/** A node for a pod that is not on it yet. */
public record Spot(Pod pod, Node node) {
  public static Amounts demandOf(List<Spot> spots) {
    Amounts demand = Amounts.NONE;
    for (Spot spot : spots) {
      demand = demand.plus(spot.pod().request(), 1);
    }
    return demand;
  }

  /** Where these pods are now. */
  public static List<Spot> of(List<Pod> placed) {
    return placed.stream().map(pod -> new Spot(pod, Objects.requireNonNull(pod.node()))).toList();
  }
}
