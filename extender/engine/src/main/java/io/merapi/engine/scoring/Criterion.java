package io.merapi.engine.scoring;

import io.merapi.engine.cluster.Node;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * One reason for some like pods to prefer a node.
 *
 * @param gauges makes the gauge for one contest among the given nodes
 */
record Criterion(Basis basis, int weight, Scale scale, Function<List<Node>, Gauge> gauges) {
  /** What a score of weight 1 spans, as in Kubernetes. */
  static final double POINTS = 100;

  /** What a criterion looks at, which decides what it costs. */
  enum Basis {
    /** Size and load, which the nodes of a class share. */
    LOAD,
    /** Drawbacks, which the nodes of a class share and placing does not change. */
    DRAWBACKS,
    /** The load of its HyperNodes, which the nodes of a lowest one share. */
    DOMAINS,
    /** A node's own name and labels. */
    LABELS,
    /** Its images, the pods on or near it, or anything else. */
    CONTENTS;

    boolean isSharedByClass() {
      return this == LOAD || this == DRAWBACKS;
    }

    boolean speaksForDomain() {
      return this == DRAWBACKS || this == LABELS;
    }
  }

  /** Turns a reading into a fraction of the points, given the range over the nodes that fit. */
  interface Scale {
    Scale AS_READ = (reading, _, _) -> reading;
    Scale IN_POINTS = (reading, _, _) -> reading / POINTS;
    Scale OF_HIGHEST = (reading, _, highest) -> highest == 0 ? 0 : reading / highest;
    Scale BELOW_HIGHEST = (reading, _, highest) -> highest == 0 ? 1 : 1 - reading / highest;
    Scale OVER_RANGE =
        (reading, lowest, highest) ->
            highest == lowest ? 0 : (reading - lowest) / (highest - lowest);

    double fractionOf(double reading, double lowest, double highest);
  }

  boolean goesByOwnLoadAlone() {
    return basis == Basis.LOAD && scale.equals(Scale.AS_READ);
  }

  /** One whose reading of a node does not depend on the pods of other nodes. */
  static Criterion of(Basis basis, int weight, Scale scale, ToDoubleFunction<Node> figure) {
    Gauge gauge =
        node -> {
          double reading = figure.applyAsDouble(node);
          return () -> reading;
        };
    return new Criterion(basis, weight, scale, _ -> gauge);
  }
}
