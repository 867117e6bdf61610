package io.merapi.engine.cluster;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tentative changes to the ledger, with an undo log. Closing a trial undoes whatever was not
 * committed. A trial can lift pods as well as place them, which is all that a move or an eviction
 * is.
 */
public final class Trial implements AutoCloseable {
  private record Step(Pod pod, @Nullable Node origin) {}

  private final Cluster cluster;
  private final List<Step> log = new ArrayList<>();

  public Trial(Cluster cluster) {
    this.cluster = cluster;
  }

  public void place(Pod pod, Node node) {
    log.add(new Step(pod, pod.node()));
    cluster.relocate(pod, node);
  }

  public void lift(Pod pod) {
    log.add(new Step(pod, pod.node()));
    cluster.relocate(pod, null);
  }

  /** A point that {@link #undoTo} can return to. */
  public int mark() {
    return log.size();
  }

  public void undoTo(int mark) {
    while (log.size() > mark) {
      Step step = log.removeLast();
      cluster.relocate(step.pod(), step.origin());
    }
  }

  /** The pods that have been put on a node since the mark, in the order of placing. */
  public List<Pod> placedSince(int mark) {
    return log.subList(mark, log.size()).stream()
        .filter(step -> step.origin() == null)
        .map(Step::pod)
        .toList();
  }

  /** Makes the changes real. */
  public void commit() {
    for (Step step : log) {
      Node origin = step.origin();
      if (origin == null) {
        cluster.changes().noteArrival(step.pod());
      } else {
        cluster.changes().noteDeparture(step.pod(), origin);
      }
    }
    log.clear();
  }

  @Override
  public void close() {
    undoTo(0);
  }
}
