package io.merapi.engine.placement;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.Spot;
import io.merapi.engine.cluster.Trial;
import io.merapi.engine.topology.Domain;
import io.merapi.engine.topology.Tree;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Deals like pods out among their spots, such that neighbouring ranks are on neighbouring nodes.
 */
final class Ranks {
  /** So that node-2 comes before node-10. */
  private static final Comparator<String> BY_NUMBER =
      Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());

  private Ranks() {}

  /** The batches are all that the trial has placed since the mark. */
  static void arrange(Trial trial, int mark, List<Batch> batches, Tree tree) {
    List<Spot> spots = Spot.of(trial.placedSince(mark));
    Comparator<Pod> byPlace =
        Comparator.comparing(pod -> Objects.requireNonNull(pod.node()), along(batches, tree));
    Map<Pod, Pod> successors = new HashMap<>();
    for (Batch batch : batches) {
      Iterator<Pod> byRank = inOrder(batch.pods()).iterator();
      batch.pods().stream().sorted(byPlace).forEach(pod -> successors.put(pod, byRank.next()));
    }
    if (successors.entrySet().stream().anyMatch(each -> !each.getKey().equals(each.getValue()))) {
      trial.undoTo(mark);
      spots.forEach(spot ->
          trial.place(
              new Spot(
                  Objects.requireNonNull(successors.get(spot.pod())), spot.node(), spot.grant())));
    }
  }

  /**
   * An order that leaves no domain and comes back to it. It starts where the smallest batch is, so
   * that a master is beside the first of its workers.
   */
  private static Comparator<Node> along(List<Batch> batches, Tree tree) {
    Map<Domain, Integer> turns = new HashMap<>();
    Map<Node, int[]> paths = new HashMap<>();
    for (Batch batch : batches.stream().sorted(Comparator.comparingInt(Batch::size)).toList()) {
      batch.pods().stream()
          .map(pod -> Objects.requireNonNull(pod.node()))
          .sorted(Comparator.comparing(Node::name, BY_NUMBER))
          .forEach(node ->
              paths.computeIfAbsent(
                  node,
                  _ ->
                      tree.ownerOf(node).lineage().reversed().stream()
                          .mapToInt(domain -> turns.computeIfAbsent(domain, _ -> turns.size()))
                          .toArray()));
    }
    return Comparator.<Node, int[]>comparing(
            node -> Objects.requireNonNull(paths.get(node)), Arrays::compare)
        .thenComparing(Node::name, BY_NUMBER);
  }

  /** Ranks that repeat are those of several jobs or subgroups, which their names keep together. */
  private static List<Pod> inOrder(List<Pod> byName) {
    return byName.stream().map(Ranks::rankOf).distinct().count() < byName.size()
        ? byName
        : byName.stream().sorted(Comparator.comparingInt(Ranks::rankOf)).toList();
  }

  private static int rankOf(Pod pod) {
    return Objects.requireNonNull(pod.spec().membership()).rank();
  }
}
