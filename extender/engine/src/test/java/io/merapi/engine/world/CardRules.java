package io.merapi.engine.world;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.spec.CardLayout;
import io.merapi.engine.spec.CardProfile;
import io.merapi.engine.spec.CardShare;
import io.merapi.engine.spec.CardSpec;
import io.merapi.engine.spec.CardWish;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodSpec;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What a card can carry, stated afresh so that it shares nothing with the engine. */
public final class CardRules {
  private CardRules() {}

  public static boolean carries(CardSpec card, List<CardShare> shares) {
    return shares.size() <= card.shares()
        && shares.stream().mapToLong(CardShare::memory).sum() <= card.memory()
        && shares.stream().mapToInt(CardShare::cores).sum() <= 100
        && (shares.size() <= 1 || shares.stream().noneMatch(share -> share.cores() == 100))
        && (card.layout() == null || canBeCut(card.layout(), shares));
  }

  /** Each share that the container could be given on the card, were it empty. */
  public static List<CardShare> sharesOf(CardWish.Ask ask, CardSpec card) {
    if (card.layout() == null) {
      long memory = ask.percentage() == 0 ? ask.memory() : card.memory() * ask.percentage() / 100;
      return List.of(new CardShare(card.uuid(), memory, ask.cores()));
    }
    return card.layout().profiles().stream()
        .filter(profile ->
            profile.cores() >= ask.cores()
                && profile.memory() >= ask.memory()
                && 100.0 * profile.size() / card.layout().slices() >= ask.percentage())
        .min(Comparator.comparingLong(CardProfile::memory).thenComparingInt(CardProfile::cores))
        .stream()
        .flatMap(profile -> profile.starts().stream().map(start -> profile.shareOf(card, start)))
        .filter(share -> slicesOf(share).noneMatch(slice -> (card.blocked() >> slice) % 2 == 1))
        .toList();
  }

  /** No two instances overlap, and together they are a part of some geometry. */
  private static boolean canBeCut(CardLayout layout, List<CardShare> shares) {
    if (shares.stream().anyMatch(share -> share.cut() == null)) {
      return shares.size() == 1;
    }
    int[] slices = shares.stream().flatMapToInt(CardRules::slicesOf).toArray();
    Map<String, Long> counts =
        shares.stream()
            .collect(Collectors.groupingBy(share -> share.cut().profile(), Collectors.counting()));
    return IntStream.of(slices).distinct().count() == slices.length
        && (layout.geometries().isEmpty()
            || layout.geometries().stream()
                .anyMatch(geometry ->
                    counts.keySet().stream()
                        .allMatch(name -> counts.get(name) <= geometry.getOrDefault(name, 0))));
  }

  private static IntStream slicesOf(CardShare share) {
    return IntStream.range(share.cut().start(), share.cut().start() + share.cut().size());
  }

  public static List<CardShare> sharesOn(CardSpec card, Collection<PodSpec> pods) {
    return pods.stream()
        .flatMap(pod -> pod.grant().containers().stream().flatMap(List::stream))
        .filter(share -> share.card().equals(card.uuid()))
        .toList();
  }

  /** Each container has what it asked for, on different cards that are well and can carry it. */
  static void check(PodSpec pod, NodeSpec node, List<PodSpec> placed) {
    CardWish wish = pod.shape().cards();
    assertThat(pod.grant().containers()).as("the grants of %s", pod).hasSameSizeAs(wish.asks());
    for (int container = 0; container < wish.asks().size(); container++) {
      CardWish.Ask ask = wish.asks().get(container);
      List<CardShare> shares = pod.grant().containers().get(container);
      List<CardSpec> cards =
          node.cards().cards().stream()
              .filter(card -> !Collections.disjoint(shares, sharesOf(ask, card)))
              .toList();
      assertThat(cards).as("the cards of %s", pod).hasSize(ask.cards()).hasSameSizeAs(shares);
      assertThat(cards)
          .as("the cards that %s may have beside %s", pod, placed)
          .allMatch(card ->
              card.healthy() && wish.rule().allows(card) && carries(card, sharesOn(card, placed)));
    }
  }
}
