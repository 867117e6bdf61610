package io.merapi.engine.placement;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.spec.CardRule;
import io.merapi.engine.spec.CardSpec;
import io.merapi.engine.spec.CardWish;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Words for a request that the cluster's cards could not serve even if they were idle. */
final class CardShortage {
  private CardShortage() {}

  /** Null unless some pod of the batches has such a request. */
  static @Nullable String describe(List<Batch> batches, Collection<Node> nodes) {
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
    long largest = allowed.stream().mapToLong(CardSpec::memory).max().orElse(Long.MAX_VALUE);
    for (CardWish.Ask ask : wish.asks()) {
      if (ask.percentage() == 0 && ask.memory() > largest) {
        return "asks for %d %s on one card, which no card can hold: the largest%s has %d"
            .formatted(
                ask.memory(),
                wish.memoryResource(),
                wish.rule().equals(CardRule.ANY_CARD) ? "" : " that it allows",
                largest);
      }
    }
    Map<String, Integer> objections = new TreeMap<>();
    nodes.forEach(
        node -> objections.merge(node.cards().searchEmpty(wish).objection(), 1, Integer::sum));
    return "asks for cards that no node can give, even when idle"
        + (nodes.isEmpty() ? "" : ": " + Shortage.count(objections));
  }
}
