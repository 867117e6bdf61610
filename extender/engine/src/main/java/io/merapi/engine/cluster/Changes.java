package io.merapi.engine.cluster;

import java.util.LinkedHashSet;
import java.util.Set;

/**
 * What has really happened in the ledger, as opposed to in trials.
 *
 * @param freedNodes nodes that a pod has left
 * @param movedCensuses counts that have risen or fallen
 */
public record Changes(Set<Node> freedNodes, Set<Census> movedCensuses) {
  public Changes() {
    this(new LinkedHashSet<>(), new LinkedHashSet<>());
  }

  void noteArrival(Pod pod) {
    movedCensuses.addAll(pod.countedIn());
  }

  void noteDeparture(Pod pod, Node node) {
    freedNodes.add(node);
    movedCensuses.addAll(pod.countedIn());
    movedCensuses.addAll(pod.shape().antiAffinity());
  }
}
