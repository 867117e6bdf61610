package io.merapi.engine.world;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.spec.CardShare;
import io.merapi.engine.spec.CardSpec;
import io.merapi.engine.spec.CardWish;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodSpec;
import java.util.Collection;
import java.util.List;

/** What a card can carry, stated afresh so that it shares nothing with the engine. */
public final class CardRules {
  private CardRules() {}

  public static boolean carries(CardSpec card, List<CardShare> shares) {
    return shares.size() <= card.shares()
        && shares.stream().mapToLong(CardShare::memory).sum() <= card.memory()
        && shares.stream().mapToInt(CardShare::cores).sum() <= 100
        && (shares.size() <= 1 || shares.stream().noneMatch(share -> share.cores() == 100));
  }

  public static CardShare shareOf(CardWish.Ask ask, CardSpec card) {
    long memory = ask.percentage() == 0 ? ask.memory() : card.memory() * ask.percentage() / 100;
    return new CardShare(card.uuid(), memory, ask.cores());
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
              .filter(card -> shares.contains(shareOf(ask, card)))
              .toList();
      assertThat(cards).as("the cards of %s", pod).hasSize(ask.cards()).hasSameSizeAs(shares);
      assertThat(cards)
          .as("the cards that %s may have beside %s", pod, placed)
          .allMatch(card ->
              card.healthy() && wish.rule().allows(card) && carries(card, sharesOn(card, placed)));
    }
  }
}
