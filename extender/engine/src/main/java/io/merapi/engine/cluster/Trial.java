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
  private record Step(Pod pod, @Nullable Spot origin) {}

  private final Cluster cluster;
  private final List<Step> log = new ArrayList<>();

  public Trial(Cluster cluster) {
    this.cluster = cluster;
  }

  /** Places a pod that fits the node, on the cards that the configuration prefers. */
  public void place(Pod pod, Node node) {
    place(Spot.on(node, pod, pod.shape().cardOrder()));
  }

  public void place(Spot spot) {
    move(spot.pod(), spot);
  }

  public void lift(Pod pod) {
    move(pod, null);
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
      Spot origin = step.origin();
      cluster.settleHeat(step.pod(), origin == null ? null : origin.node());
      if (origin == null) {
        cluster.changes().noteArrival(step.pod());
      } else {
        cluster.changes().noteDeparture(step.pod(), origin.node());
      }
    }
    log.clear();
  }

  @Override
  public void close() {
    undoTo(0);
  }

  private void move(Pod pod, @Nullable Spot target) {
    log.add(new Step(pod, pod.node() == null ? null : Spot.of(pod)));
    cluster.relocate(pod, target);
  }
}
