package io.merapi.engine.scoring;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import java.util.function.DoubleSupplier;

/** Measures nodes by one criterion while like pods are placed. */
interface Gauge {
  /**
   * A reading that is cheap to take, and holds until this node takes a pod. NaN earns no points.
   */
  DoubleSupplier attachTo(Node node);

  default void notePlaced(Pod pod, Node node) {}
}
