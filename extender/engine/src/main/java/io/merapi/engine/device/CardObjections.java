package io.merapi.engine.device;

import io.merapi.engine.spec.CardRule;
import io.merapi.engine.spec.CardSpec;
import io.merapi.engine.spec.CardWish;
import io.merapi.engine.spec.NodeCards;
import java.util.List;
import java.util.function.Predicate;

/** Says why a pod gets no cards on a node, in words that like nodes share. */
final class CardObjections {
  private CardObjections() {}

  static String describe(NodeCards node, CardWish wish, List<Integer> usable, Load[] loads) {
    if (node.problem() != null && node.cards().stream().noneMatch(CardSpec::healthy)) {
      return "no shared GPU (%s)".formatted(node.problem());
    }
    if (node.cards().isEmpty()) {
      return "no shared GPU";
    }
    for (CardWish.Ask ask : wish.asks()) {
      Predicate<Integer> hasRoom = card -> loads[card].roomFor(ask, node.cards().get(card)) > 0;
      if (usable.stream().filter(hasRoom).count() < ask.cards()) {
        return describe(node, wish, ask, usable, loads);
      }
    }
    return "no cards that hold all its containers together";
  }

  private static String describe(
      NodeCards node, CardWish wish, CardWish.Ask ask, List<Integer> usable, Load[] loads) {
    String few = ask.cards() == 1 ? "no card" : "fewer than %d cards".formatted(ask.cards());
    List<CardSpec> allowed = node.cards().stream().filter(wish.rule()::allows).toList();
    if (node.cards().size() < ask.cards()) {
      return few;
    }
    CardRule.Mode mode = wish.rule().mode();
    if (node.cards().stream().filter(mode::allows).count() < ask.cards()) {
      return few + (mode == CardRule.Mode.MIG ? " in MIG mode" : " outside MIG mode");
    }
    if (allowed.size() < ask.cards()) {
      return few + " of the models or UUIDs that it allows";
    }
    if (allowed.stream().filter(CardSpec::healthy).count() < ask.cards()) {
      return few + " in good health";
    }
    if (usable.size() < ask.cards()) {
      return few + " that its gang's other members leave alone";
    }
    List<MigObjections.Refusal> refusals =
        usable.stream()
            .map(position -> new MigObjections.Refusal(node.cards().get(position), loads[position]))
            .filter(each -> each.card().isMig() && each.load().roomFor(ask, each.card()) == 0)
            .toList();
    if (!refusals.isEmpty()) {
      return few + " " + MigObjections.describe(refusals, ask);
    }
    List<Integer> roomy =
        usable.stream()
            .filter(position -> {
              CardSpec card = node.cards().get(position);
              return ask.memoryOn(card) <= card.memory() - loads[position].memory();
            })
            .toList();
    if (roomy.size() < ask.cards()) {
      return "%s with %s free".formatted(few, wish.describeMemoryOf(ask));
    }
    if (roomy.stream()
            .filter(card -> loads[card].sharers() < node.cards().get(card).shares())
            .count()
        < ask.cards()) {
      return "%s with both %s and a share free".formatted(few, wish.describeMemoryOf(ask));
    }
    return ask.cores() == CardWish.ALL_CORES
        ? few + " that it can have alone, as it asks for all the cores"
        : "%s with both %s and %s cores free"
            .formatted(
                few,
                wish.describeMemoryOf(ask),
                ask.cores() == 0 ? "any" : ask.cores() + "% of the");
  }
}
