package io.merapi.engine.world;

import io.merapi.engine.spec.CardShare;
import io.merapi.engine.spec.CardSpec;
import io.merapi.engine.spec.CardWish;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** Tries every way to put some waiting pods on the cards of a store's nodes. */
public final class CardBruteForce {
  private final List<NodeSpec> nodes;
  private final List<PodSpec> pods;
  private final Map<CardSpec, List<CardShare>> carried = new HashMap<>();
  private final Map<NodeSpec, Long> sharesLeft = new HashMap<>();
  private final Set<Map<CardShare, Long>> visited = new HashSet<>();
  private long memoryLeft;

  private CardBruteForce(Store store, List<PodSpec> pods, long memoryLimit) {
    this.nodes = List.copyOf(store.nodes.values());
    this.pods = pods;
    this.memoryLeft = memoryLimit;
    for (NodeSpec node : nodes) {
      node.cards()
          .cards()
          .forEach(card ->
              carried.put(
                  card, new ArrayList<>(CardRules.sharesOn(card, store.podsHoldingRoom()))));
      // The kubelet counts the shares on a sick card against those of the healthy ones.
      sharesLeft.put(
          node,
          node.allocatable().amounts().get(CardDraft.NUMBER)
              - node.cards().cards().stream().mapToLong(card -> carried.get(card).size()).sum());
    }
  }

  /** Whether they all fit, and take at most so much memory. */
  public static boolean fit(Store store, List<PodSpec> pods, long memoryLimit) {
    return new CardBruteForce(store, pods, memoryLimit).place(0);
  }

  private boolean place(int pod) {
    Map<CardShare, Long> state =
        carried.values().stream()
            .flatMap(List::stream)
            .collect(Collectors.groupingBy(share -> share, Collectors.counting()));
    return pod == pods.size()
        || (visited.add(state) && nodes.stream().anyMatch(node -> give(pod, node, 0, 0, 0)));
  }

  private boolean give(int pod, NodeSpec node, int container, int given, int from) {
    List<CardWish.Ask> asks = pods.get(pod).shape().cards().asks();
    if (container == asks.size()) {
      return place(pod + 1);
    }
    CardWish.Ask ask = asks.get(container);
    if (given == ask.cards()) {
      return give(pod, node, container + 1, 0, 0);
    }
    List<CardSpec> cards = node.cards().cards();
    for (int position = from; position < cards.size(); position++) {
      CardSpec card = cards.get(position);
      if (card.healthy() && pods.get(pod).shape().cards().rule().allows(card)) {
        int next = position + 1;
        for (CardShare share : CardRules.sharesOf(ask, card)) {
          if (holds(node, card, share, () -> give(pod, node, container, given + 1, next))) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private boolean holds(NodeSpec node, CardSpec card, CardShare share, BooleanSupplier rest) {
    List<CardShare> shares = carried.get(card);
    shares.add(share);
    memoryLeft -= share.memory();
    boolean fits =
        sharesLeft.merge(node, -1L, Long::sum) >= 0
            && memoryLeft >= 0
            && CardRules.carries(card, shares)
            && !starves(shares)
            && rest.getAsBoolean();
    sharesLeft.merge(node, 1L, Long::sum);
    memoryLeft += share.memory();
    shares.removeLast();
    return fits;
  }

  /**
   * Whether such a card takes a share with no cores depends on who came first, so it is not
   * claimed.
   */
  private static boolean starves(List<CardShare> shares) {
    return shares.stream().mapToInt(CardShare::cores).sum() == 100
        && shares.stream().anyMatch(share -> share.cores() == 0);
  }
}
