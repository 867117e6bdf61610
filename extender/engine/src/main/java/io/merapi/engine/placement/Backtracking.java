package io.merapi.engine.placement;

import io.merapi.engine.cluster.FitRule;
import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.SetMap;
import io.merapi.engine.cluster.Spot;
import io.merapi.engine.cluster.Trial;
import io.merapi.engine.device.CardSearch;
import io.merapi.engine.device.Cards;
import io.merapi.engine.numa.NumaNodes;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.spec.CardWish;
import io.merapi.engine.spec.Grant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Tries every assignment of pods to nodes and cards, less the symmetric ones. A small gang without
 * inter-pod rules, cards or claims is searched to the end. All other searches of one attempt share
 * a budget of steps.
 */
final class Backtracking {
  private static final int SMALL_GANG = 6;
  private static final int LARGEST_GANG = 256;
  private static final int BUDGET = 100_000;
  private static final int MOST_GRANTS = 32;
  private static final int STEPS_OF_A_GRANT = 5;

  /** A pod and the nodes that it may try. */
  private record Slot(Pod pod, List<Node> candidates, boolean likeThePrevious) {}

  /** Equal for nodes that could swap places in any solution. */
  private record Twin(
      Amounts allocatable,
      Amounts used,
      Amounts kept,
      Map<Cards.State, Long> cards,
      NumaNodes.Likeness numa,
      Set<Integer> candidateFor) {}

  private final Trial trial;
  private final NodeOrder order;
  private int stepsLeft = BUDGET;

  Backtracking(Trial trial, NodeOrder order) {
    this.trial = trial;
    this.order = order;
  }

  /** Places every pod in the trial, or none. */
  boolean pack(List<Batch> batches, Scope scope) {
    int size = Batch.countPods(batches);
    boolean independent = batches.stream().allMatch(batch -> batch.sample().isIndependent());
    List<CardWish> wishes = batches.stream().map(batch -> batch.sample().cardWish()).toList();
    boolean hasClaims = batches.stream().anyMatch(batch -> !batch.sample().claimWish().isEmpty());
    boolean unbounded =
        independent
            && !hasClaims
            && size <= SMALL_GANG
            && wishes.stream().allMatch(CardWish::isEmpty);
    boolean foldCards = wishes.stream().noneMatch(CardWish::isParticular);
    if (size > LARGEST_GANG || (!unbounded && stepsLeft <= 0)) {
      return false;
    }
    boolean amountsOnly =
        independent
            && !hasClaims
            && foldCards
            && batches.stream()
                .allMatch(batch -> batch.sample().shape().spec().hostPorts().isEmpty());
    Search search = new Search(unbounded, amountsOnly, foldCards);
    for (Batch batch : batches) {
      // With as many candidates as the gang has pods, one is always untouched: more cannot help.
      long most = independent ? size : Long.MAX_VALUE;
      Pod sample = batch.sample();
      search.add(
          batch,
          order.byScore(scope.nodesFor(sample), sample).stream()
              .filter(node -> FitRule.mightFit(sample, node))
              .limit(most)
              .toList());
    }
    return search.place(0, 0);
  }

  private final class Search {
    private final List<Slot> slots = new ArrayList<>();
    private final SetMap<Node, Integer> candidateFor = new SetMap<>();
    private final boolean unbounded;
    private final boolean amountsOnly;
    private final boolean foldCards;

    Search(boolean unbounded, boolean amountsOnly, boolean foldCards) {
      this.unbounded = unbounded;
      this.amountsOnly = amountsOnly;
      this.foldCards = foldCards;
    }

    void add(Batch batch, List<Node> candidates) {
      int first = slots.size();
      candidates.forEach(node -> candidateFor.add(node, first));
      // Like pods take their nodes in order, unless affinity or spread makes the order matter.
      boolean interchangeable = batch.sample().shape().prerequisites().isEmpty();
      for (Pod pod : batch.pods()) {
        slots.add(new Slot(pod, candidates, interchangeable && slots.size() > first));
      }
    }

    boolean place(int depth, int previousChoice) {
      if (depth == slots.size()) {
        return true;
      }
      Slot slot = slots.get(depth);
      Set<Twin> tried = new HashSet<>();
      for (int choice = slot.likeThePrevious() ? previousChoice : 0;
          choice < slot.candidates().size() && mayStep();
          choice++) {
        Node node = slot.candidates().get(choice);
        List<Spot> spots = spotsOn(node, slot.pod());
        if (spots.isEmpty() || (amountsOnly && !tried.add(twinOf(node)))) {
          continue;
        }
        for (Spot spot : spots) {
          int mark = trial.mark();
          trial.place(spot);
          if (place(depth + 1, choice)) {
            return true;
          }
          trial.undoTo(mark);
        }
      }
      return false;
    }

    private List<Spot> spotsOn(Node node, Pod pod) {
      stepsLeft -= STEPS_OF_A_GRANT * pod.claimWish().claims().size();
      if (pod.cardWish().isEmpty()) {
        return FitRule.fits(pod, node)
            ? List.of(new Spot(pod, node, Grant.NONE).withFreshForecast())
            : List.of();
      }
      CardSearch search = node.searchCardsFor(pod);
      List<Grant> grants = search.choices(pod.shape().cardOrder(), MOST_GRANTS, foldCards);
      stepsLeft -= STEPS_OF_A_GRANT * grants.size() + search.steps();
      return grants.stream()
          .map(grant -> new Spot(pod, node, grant).withFreshForecast())
          .filter(FitRule::fits)
          .toList();
    }

    private boolean mayStep() {
      return unbounded || stepsLeft-- > 0;
    }

    private Twin twinOf(Node node) {
      return new Twin(
          node.allocatable(),
          node.used().snapshot(),
          node.kept(),
          node.cards().censusBesideKept(),
          node.numa().likeness(),
          candidateFor.get(node));
    }
  }
}
