package io.merapi.engine.placement;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.spec.CardProfile;
import io.merapi.engine.spec.CardRule;
import io.merapi.engine.spec.CardShare;
import io.merapi.engine.spec.CardSpec;
import io.merapi.engine.spec.CardWish;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Words for a request that the cluster's cards could not serve even if they were idle. */
public final class CardShortage {
  private CardShortage() {}

  /** Null unless some pod of the batches has such a request. */
  public static @Nullable String describe(List<Batch> batches, Collection<Node> nodes) {
    return batches.stream()
        .map(Batch::sample)
        .filter(pod -> !pod.cardWish().isEmpty() && !pod.shape().fitsSomeEmptyNode())
        .filter(pod ->
            nodes.stream().noneMatch(node -> node.cards().searchEmpty(pod.cardWish()).fits()))
        .findFirst()
        .map(pod -> "pod %s %s".formatted(pod.name(), describe(pod.cardWish(), nodes)))
        .orElse(null);
  }

  private static String describe(CardWish wish, Collection<Node> nodes) {
    List<CardSpec> allowed =
        nodes.stream()
            .flatMap(node -> node.cards().spec().cards().stream())
            .filter(wish.rule()::allows)
            .toList();
    CardSpec largest =
        allowed.stream().max(Comparator.comparingLong(CardShortage::capacityOf)).orElse(null);
    for (CardWish.Ask ask : wish.asks()) {
      if (largest != null
          && capacityOf(largest) > 0
          && allowed.stream().noneMatch(card -> couldHold(card, ask))) {
        return describe(wish, ask, largest);
      }
    }
    Map<String, Integer> objections = new TreeMap<>();
    nodes.forEach(
        node -> objections.merge(node.cards().searchEmpty(wish).objection(), 1, Integer::sum));
    return "asks for cards that no node can give, even when idle"
        + (nodes.isEmpty() ? "" : ": " + Shortage.count(objections));
  }

  private static String describe(CardWish wish, CardWish.Ask ask, CardSpec largest) {
    String memory = wish.describeMemoryOf(ask);
    String allowed = wish.rule().equals(CardRule.ANY_CARD) ? "" : " that it allows";
    CardProfile profile = largestProfileOf(largest);
    if (profile == null) {
      return "asks for %s on one card, which no card can hold: the largest%s has %d"
          .formatted(memory, allowed, largest.memory());
    }
    return ("asks for %s%s on one card, which no card can hold:"
            + " the largest MIG profile%s is %s, with %d %s and %d%% of the cores")
        .formatted(
            memory,
            ask.cores() == 0 ? "" : " and " + ask.cores() + "% of the cores",
            allowed,
            profile.name(),
            profile.memory(),
            wish.memoryResource(),
            profile.cores());
  }

  private static boolean couldHold(CardSpec card, CardWish.Ask ask) {
    CardShare share = card.amountsFor(ask);
    return share != null && share.memory() <= card.memory();
  }

  /** The most memory that one container can have of it. */
  private static long capacityOf(CardSpec card) {
    CardProfile profile = largestProfileOf(card);
    if (profile != null) {
      return profile.memory();
    }
    return card.isMig() ? 0 : card.memory();
  }

  private static @Nullable CardProfile largestProfileOf(CardSpec card) {
    return card.layout() == null ? null : card.layout().largest();
  }
}
