package io.merapi.engine.cluster;

import java.util.LinkedHashSet;
import java.util.Set;

/**
 * What has really happened in the ledger, as opposed to in trials.
 *
 * @param freedNodes nodes that a pod has left, or whose objects have changed
 * @param changedNodes the latter alone
 * @param movedCensuses counts that have risen or fallen
 */
public record Changes(Set<Node> freedNodes, Set<Node> changedNodes, Set<Census> movedCensuses) {
  public Changes() {
    this(new LinkedHashSet<>(), new LinkedHashSet<>(), new LinkedHashSet<>());
  }

  void noteChange(Node node) {
    freedNodes.add(node);
    changedNodes.add(node);
  }

  void noteArrival(Pod pod) {
    Node node = pod.node();
    if (node != null && pod.shape().filter().isEasedBy(pod)) {
      freedNodes.add(node);
    }
    movedCensuses.addAll(pod.countedIn());
  }

  void noteDeparture(Pod pod, Node node) {
    freedNodes.add(node);
    movedCensuses.addAll(pod.countedIn());
    movedCensuses.addAll(pod.shape().antiAffinity());
  }
}
