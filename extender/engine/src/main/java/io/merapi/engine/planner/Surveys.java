package io.merapi.engine.planner;

import io.merapi.engine.cluster.Nodes;

/**
 * Saying why a gang finds no room takes a look at every node. These looks are spaced out, so that a
 * backlog in a large cluster never keeps the engine from kube-scheduler's calls.
 */
final class Surveys {
  /** Several times slower than the engine can go, which leaves it most of its time. */
  private static final int NODES_IN_A_MILLISECOND = 250;

  private static final int NODES_FOR_A_POD = 10;

  private final Nodes nodes;
  private long bookedUntil;

  Surveys(Nodes nodes) {
    this.nodes = nodes;
  }

  /** Returns when the caller may have its look. */
  long book(long now) {
    return book(now, 0);
  }

  /** The same, for a look that also makes and places so many pods. */
  long book(long now, int pods) {
    long moment = Math.max(now, bookedUntil);
    bookedUntil =
        moment + (nodes.all().size() + (long) NODES_FOR_A_POD * pods) / NODES_IN_A_MILLISECOND;
    return moment;
  }

  boolean areBusy(long now) {
    return bookedUntil > now;
  }
}
