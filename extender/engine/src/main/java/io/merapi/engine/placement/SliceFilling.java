package io.merapi.engine.placement;

import io.merapi.engine.cluster.FitRule;
import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.Spot;
import io.merapi.engine.cluster.Trial;
import io.merapi.engine.device.CardOrder;
import io.merapi.engine.spec.CardShare;
import io.merapi.engine.spec.CardWish;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * A greedy pass for a gang that needs nearly all the MIG slices left. The usual places keep large
 * profiles possible for others, at the cost of the gang's own small ones. Here the largest go
 * first, each to the place, on any node, that rules out the fewest others.
 */
final class SliceFilling {
  private static final int MOST_GRANTS = 64;

  private static final Comparator<CardShare> BY_SIZE =
      Comparator.comparingLong(CardShare::memory).thenComparingInt(CardShare::cores);

  private static final CardShare NO_SHARE = new CardShare("", 0, 0);

  private record Bid(Spot spot, int placesCovered) {}

  private final Trial trial;
  private final Scope scope;

  private SliceFilling(Trial trial, Scope scope) {
    this.trial = trial;
    this.scope = scope;
  }

  /** Places every pod in the trial, or none. */
  static boolean pack(Trial trial, List<Batch> batches, Scope scope) {
    if (batches.stream().allMatch(batch -> batch.sample().cardWish().isEmpty())
        || scope.domain().nodes().stream().noneMatch(node -> node.cards().spec().hasMig())) {
      return false;
    }
    SliceFilling filling = new SliceFilling(trial, scope);
    Map<Pod, CardShare> sizes = new HashMap<>();
    batches.forEach(batch -> sizes.put(batch.sample(), filling.largestShareOf(batch.sample())));
    Comparator<Batch> bySize =
        Comparator.comparing(batch -> sizes.getOrDefault(batch.sample(), NO_SHARE), BY_SIZE);
    int mark = trial.mark();
    for (Batch batch : batches.stream().sorted(bySize.reversed()).toList()) {
      if (!filling.fill(batch)) {
        trial.undoTo(mark);
        return false;
      }
    }
    return true;
  }

  private CardShare largestShareOf(Pod pod) {
    return scope.nodesFor(pod).stream()
        .flatMap(node -> bidOf(node, pod).stream())
        .findFirst()
        .flatMap(bid -> bid.spot().grant().shares().stream().max(BY_SIZE))
        .orElse(NO_SHARE);
  }

  private boolean fill(Batch batch) {
    Queue<Bid> bids =
        new PriorityQueue<>(
            Comparator.comparingInt(Bid::placesCovered)
                .thenComparing(bid -> bid.spot().node(), Node.BY_NAME));
    scope
        .nodesFor(batch.sample())
        .forEach(node -> bidOf(node, batch.sample()).ifPresent(bids::add));
    int placed = 0;
    while (placed < batch.size() && !bids.isEmpty()) {
      Spot offered = bids.remove().spot();
      Spot spot = new Spot(batch.pods().get(placed), offered.node(), offered.grant());
      // Pods on other nodes may have used up a limit since the bid was made.
      if (FitRule.fits(spot)) {
        trial.place(spot.withFreshForecast());
        if (++placed < batch.size()) {
          bidOf(spot.node(), batch.pods().get(placed)).ifPresent(bids::add);
        }
      }
    }
    return placed == batch.size();
  }

  private static Optional<Bid> bidOf(Node node, Pod pod) {
    if (!FitRule.fits(pod, node)) {
      return Optional.empty();
    }
    CardWish wish = pod.cardWish();
    if (wish.isEmpty()) {
      return Optional.of(new Bid(Spot.on(node, pod, CardOrder.PACK), 0));
    }
    return node
        .searchCardsFor(pod)
        .choices(CardOrder.PACK, MOST_GRANTS, !wish.isParticular())
        .stream()
        .map(grant -> new Bid(new Spot(pod, node, grant), node.cards().placesCoveredBy(grant)))
        .filter(bid -> FitRule.fits(bid.spot()))
        .min(Comparator.comparingInt(Bid::placesCovered));
  }
}
