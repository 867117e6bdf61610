package io.merapi.engine.placement;

import io.merapi.engine.cluster.Census;
import io.merapi.engine.cluster.FitRule;
import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.SetMap;
import io.merapi.engine.cluster.Spot;
import io.merapi.engine.cluster.Trial;
import io.merapi.engine.device.CardOrder;
import io.merapi.engine.resource.Tally;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Fits batches into one scope. A greedy pass settles like pods. Mixed ones then get other greedy
 * orders and, last, a search with backtracking.
 */
final class Packer {
  /** Offers nodes for so many more pods like this one. */
  private interface Offer {
    Iterator<Node> nodesFor(Pod pod, int wanted);
  }

  private final Trial trial;
  private final NodeOrder order;
  private final Comparator<Batch> largestFirst;
  private final Backtracking backtracking;

  /** In place of the configured one, for one pass. */
  private @Nullable CardOrder cardOrder;

  Packer(Trial trial, NodeOrder order, Tally clusterSize) {
    this.trial = trial;
    this.order = order;
    this.largestFirst = Batch.bySize(clusterSize).reversed();
    this.backtracking = new Backtracking(trial, order);
  }

  /** Places every pod in the trial, or none. */
  boolean pack(List<Batch> batches, Scope scope) {
    if (!scope.hasTotalsFor(Batch.demandOf(batches))) {
      return false;
    }
    List<Batch> bySize = inOrder(batches, largestFirst);
    if (fillAll(bySize, offerOf(scope), Integer.MAX_VALUE)) {
      return true;
    }
    if (batches.stream().anyMatch(batch -> batch.sample().cardWish().takesSeveralCards())
        && fillRoomiestCards(bySize, scope)) {
      return true;
    }
    if (batches.size() == 1 && isSettledByGreed(batches.getFirst())) {
      return false;
    }
    Map<Pod, Double> copies = new HashMap<>();
    batches.forEach(batch ->
        copies.put(batch.sample(), Room.copiesOf(List.of(batch), scope.nodesFor(batch.sample()))));
    if (Collections.min(copies.values()) < 1) {
      return false;
    }
    List<Batch> byScarcity =
        inOrder(
            bySize, Comparator.comparingDouble(batch -> copies.getOrDefault(batch.sample(), 0.0)));
    Offer emptiestFirst = (pod, _) -> order.byScore(scope.nodesFor(pod), pod).reversed().iterator();
    return fillAll(byScarcity, offerOf(scope), Integer.MAX_VALUE)
        || fillAll(bySize, emptiestFirst, 1)
        || fillAll(byScarcity, emptiestFirst, 1)
        || fillUnderOneAffinityValue(bySize, scope)
        || SliceFilling.pack(trial, byScarcity, scope)
        || backtracking.pack(byScarcity, scope);
  }

  /** Runs the first greedy pass and leaves its pods placed. Returns the pod that it stops at. */
  @Nullable Pod packUntilStuck(List<Batch> batches, Scope scope) {
    return fill(inOrder(batches, largestFirst), offerOf(scope), Integer.MAX_VALUE);
  }

  private static boolean isSettledByGreed(Batch batch) {
    Pod pod = batch.sample();
    boolean cardsLeaveAChoice =
        pod.shape().mayTakeMore() || (batch.size() > 1 && pod.cardWish().asks().size() > 1);
    return !pod.hasNeighbours() && !cardsLeaveAChoice && !pod.shape().claimsBeyondItsNode();
  }

  /**
   * The fullest or closest cards can leave the last places all on one card, where no pod can use
   * them.
   */
  private boolean fillRoomiestCards(List<Batch> batches, Scope scope) {
    cardOrder = CardOrder.ROOMIEST;
    boolean filled = fillAll(batches, offerOf(scope), Integer.MAX_VALUE);
    cardOrder = null;
    return filled;
  }

  private Offer offerOf(Scope scope) {
    return (pod, wanted) -> scope.offer(pod, wanted, order);
  }

  /**
   * Pods that want each other's company follow the first, which may have chosen too small a place.
   */
  private boolean fillUnderOneAffinityValue(List<Batch> batches, Scope scope) {
    List<String> keys =
        batches.stream()
            .flatMap(batch -> batch.sample().shape().affinity().stream())
            .map(Census::topologyKey)
            .distinct()
            .toList();
    if (keys.isEmpty()) {
      return false;
    }
    SetMap<List<String>, Node> places = new SetMap<>();
    for (Node node : scope.domain().nodes()) {
      places.add(
          keys.stream().map(key -> Objects.requireNonNullElse(node.label(key), "")).toList(), node);
    }
    for (List<String> values : places.keys()) {
      if (fillAll(
          batches,
          (pod, _) ->
              order
                  .byScore(
                      places.get(values).stream().filter(node -> scope.allows(pod, node)).toList(),
                      pod)
                  .iterator(),
          Integer.MAX_VALUE)) {
        return true;
      }
    }
    return false;
  }

  private boolean fillAll(List<Batch> batches, Offer offer, int mostAtOneVisit) {
    int mark = trial.mark();
    boolean filled = fill(batches, offer, mostAtOneVisit) == null;
    if (!filled) {
      trial.undoTo(mark);
    }
    return filled;
  }

  private @Nullable Pod fill(List<Batch> batches, Offer offer, int mostAtOneVisit) {
    for (int index = 0; index < batches.size(); index++) {
      Batch batch = batches.get(index);
      // Room is picked for the like pods of later batches too, such as a master's workers.
      int later = Batch.countLike(batch.sample(), batches.subList(index + 1, batches.size()));
      Deque<Pod> left = new ArrayDeque<>(batch.pods());
      int before;
      // A node that spread refused in one round may be allowed in the next.
      do {
        before = left.size();
        Iterator<Node> nodes = offer.nodesFor(batch.sample(), before + later);
        while (!left.isEmpty() && nodes.hasNext()) {
          Node node = nodes.next();
          for (int taken = 0;
              taken < mostAtOneVisit && !left.isEmpty() && place(left.element(), node);
              taken++) {
            left.remove();
          }
        }
      } while (!left.isEmpty() && left.size() < before);
      if (!left.isEmpty()) {
        return left.element();
      }
    }
    return null;
  }

  private boolean place(Pod pod, Node node) {
    if (!FitRule.fits(pod, node)) {
      return false;
    }
    Spot spot = Spot.on(node, pod, cardOrder == null ? pod.shape().cardOrder() : cardOrder);
    // Other cards than those just checked may come to more memory.
    boolean fits = cardOrder == null || FitRule.fits(spot);
    if (fits) {
      trial.place(spot);
    }
    return fits;
  }

  /** Sorts the batches, but puts each after those whose company it needs. */
  private static List<Batch> inOrder(List<Batch> batches, Comparator<Batch> preference) {
    List<Batch> left = new ArrayList<>(batches);
    left.sort(preference);
    if (left.stream().allMatch(batch -> batch.sample().shape().affinity().isEmpty())) {
      return left;
    }
    List<Batch> ordered = new ArrayList<>();
    while (!left.isEmpty()) {
      Batch next =
          left.stream().filter(batch -> canLead(batch, left)).findFirst().orElse(left.getFirst());
      left.remove(next);
      ordered.add(next);
    }
    return ordered;
  }

  private static boolean canLead(Batch batch, List<Batch> others) {
    Pod pod = batch.sample();
    return pod.shape().affinity().stream()
        .allMatch(census ->
            pod.countedIn().contains(census)
                || others.stream().noneMatch(other -> other.sample().countedIn().contains(census)));
  }
}
