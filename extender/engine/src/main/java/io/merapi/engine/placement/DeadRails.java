package io.merapi.engine.placement;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Spot;
import io.merapi.engine.cluster.Trial;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.resource.Amounts;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Keeps a gang off the nodes that have lost a rail, as the slowest link sets the pace of them all.
 */
final class DeadRails {
  private DeadRails() {}

  /**
   * Searches again without such nodes, and then with ever more of those that it has now. It keeps
   * the placement if none of that succeeds.
   *
   * @param search places the gang in the trial, as it has once since the mark
   */
  static void avoid(Trial trial, int mark, Gang gang, Set<Node> dead, BooleanSupplier search) {
    if (dead.isEmpty()) {
      return;
    }
    List<Spot> found = Spot.of(trial.placedSince(mark));
    List<Node> used = found.stream().map(Spot::node).filter(dead::contains).distinct().toList();
    if (used.isEmpty() || !spansNodes(gang)) {
      return;
    }
    trial.undoTo(mark);
    for (int open = 0; open < used.size(); open += 1 + open / 4) {
      Set<Node> closed = new HashSet<>(dead);
      used.subList(0, open).forEach(closed::remove);
      if (whileClosing(closed, search)) {
        return;
      }
    }
    found.forEach(trial::place);
  }

  /**
   * Pods that need not start together, such as a service's, are not taken to talk to each other.
   * Members that have yet to be placed count as one more node.
   */
  private static boolean spansNodes(Gang gang) {
    boolean talks = gang.minimum().total() > 1 || !gang.topologyWishes().isEmpty();
    return talks
        && gang.members().stream()
                .filter(member -> member.isLive() || member.isWaiting())
                .map(member -> member.pod().node())
                .distinct()
                .count()
            > 1;
  }

  private static boolean whileClosing(Set<Node> nodes, BooleanSupplier search) {
    Map<Node, Amounts> before = new HashMap<>();
    for (Node node : nodes) {
      before.put(node, node.kept());
      node.keep(node.allocatable());
    }
    boolean placed = search.getAsBoolean();
    before.forEach(Node::keep);
    return placed;
  }
}
