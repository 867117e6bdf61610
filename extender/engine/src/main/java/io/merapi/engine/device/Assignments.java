package io.merapi.engine.device;

import io.merapi.engine.spec.CardShare;
import io.merapi.engine.spec.CardSpec;
import io.merapi.engine.spec.CardWish;
import io.merapi.engine.spec.Grant;
import io.merapi.engine.spec.NodeCards;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/** A bounded search for cards for each container of one pod, the largest container first. */
final class Assignments {
  private static final int BUDGET = 300;

  private final NodeCards node;
  private final List<CardWish.Ask> asks;
  private final List<Integer> usable;
  private final Load[] loads;
  private final CardOrder order;
  private final boolean foldTwins;
  private final List<Integer> turns;
  private final List<List<CardShare>> shares;
  private final Set<Grant> found = new LinkedHashSet<>();
  private int stepsLeft = BUDGET;
  private int most;

  Assignments(
      NodeCards node,
      List<CardWish.Ask> asks,
      List<Integer> usable,
      Load[] loads,
      CardOrder order,
      boolean foldTwins) {
    this.node = node;
    this.asks = asks;
    this.usable = usable;
    this.loads = loads;
    this.order = order;
    this.foldTwins = foldTwins;
    this.shares = new ArrayList<>(Collections.nCopies(asks.size(), List.of()));
    // A container with no cores goes before any could take the last of them.
    Comparator<CardWish.Ask> largestFirst =
        Comparator.comparing((CardWish.Ask ask) -> ask.cores() == 0)
            .thenComparingInt(CardWish.Ask::percentage)
            .thenComparingLong(CardWish.Ask::memory)
            .reversed();
    this.turns =
        IntStream.range(0, asks.size())
            .boxed()
            .sorted(Comparator.comparing(asks::get, largestFirst))
            .toList();
  }

  List<Grant> find(int wanted) {
    most = wanted;
    serve(0);
    return List.copyOf(found);
  }

  int stepsTaken() {
    return BUDGET - stepsLeft;
  }

  private void serve(int turn) {
    if (turn == turns.size()) {
      found.add(new Grant(List.copyOf(shares)));
      return;
    }
    stepsLeft--;
    CardWish.Ask ask = asks.get(turns.get(turn));
    List<Integer> open =
        usable.stream().filter(card -> roomOn(card, ask) > 0).sorted(preference(ask)).toList();
    if (open.size() < ask.cards()) {
      return;
    }
    List<Integer> first =
        order == CardOrder.ROOMIEST || order == CardOrder.SMALLEST
            ? open.subList(0, ask.cards())
            : Closeness.closestAmong(open, ask.cards(), node);
    give(turn, first);
    combine(turn, open, new ArrayList<>(), first);
  }

  /** Gives the container each completion of the chosen cards in turn, but for the one tried. */
  private void combine(int turn, List<Integer> open, List<Integer> chosen, List<Integer> tried) {
    int missing = tried.size() - chosen.size();
    if (missing == 0) {
      if (!tried.containsAll(chosen)) {
        give(turn, chosen);
      }
      return;
    }
    Set<Cards.State> twins = new HashSet<>();
    for (int index = 0; index <= open.size() - missing && goesOn(); index++) {
      if (!foldTwins || twins.add(twinOf(open.get(index)))) {
        chosen.add(open.get(index));
        combine(turn, open.subList(index + 1, open.size()), chosen, tried);
        chosen.removeLast();
      }
    }
  }

  private void give(int turn, List<Integer> cards) {
    take(turn, cards.stream().sorted().toList(), new ArrayList<>());
  }

  /** Goes through the places that the rest of these cards have for the container. */
  private void take(int turn, List<Integer> cards, List<CardShare> taken) {
    if (taken.size() == cards.size()) {
      shares.set(turns.get(turn), List.copyOf(taken));
      serve(turn + 1);
      return;
    }
    int card = cards.get(taken.size());
    Load before = loads[card];
    List<CardShare> ways = before.sharesFor(asks.get(turns.get(turn)), node.cards().get(card));
    for (int way = 0; way < ways.size() && (way == 0 || goesOn()); way++) {
      taken.add(ways.get(way));
      loads[card] = before.plus(ways.get(way), 1);
      take(turn, cards, taken);
      loads[card] = before;
      taken.removeLast();
    }
  }

  private boolean goesOn() {
    return found.size() < most && stepsLeft-- > 0;
  }

  private Comparator<Integer> preference(CardWish.Ask ask) {
    Comparator<Integer> fullestFirst =
        Comparator.comparingLong(card -> node.cards().get(card).memory() - loads[card].memory());
    return switch (order) {
      case PACK -> node.hasMig() ? leastLossFirst(ask).thenComparing(fullestFirst) : fullestFirst;
      case SPREAD ->
          Comparator.<Integer>comparingInt(card -> loads[card].sharers())
              .thenComparing(fullestFirst.reversed());
      case SMALLEST ->
          Comparator.<Integer>comparingLong(card -> amountsOn(card, ask).memory())
              .thenComparingInt(card -> amountsOn(card, ask).cores())
              .thenComparing(fullestFirst);
      case ROOMIEST -> Comparator.comparingInt(card -> -roomOn(card, ask));
    };
  }

  private Comparator<Integer> leastLossFirst(CardWish.Ask ask) {
    Map<Integer, Double> losses = new HashMap<>();
    return Comparator.comparing(card -> losses.computeIfAbsent(card, _ -> lossOn(card, ask)));
  }

  private double lossOn(int position, CardWish.Ask ask) {
    CardSpec card = node.cards().get(position);
    return card.isMig() ? new MigCard(card, loads[position]).lossBy(ask) : 0;
  }

  private int roomOn(int card, CardWish.Ask ask) {
    return loads[card].roomFor(ask, node.cards().get(card));
  }

  private CardShare amountsOn(int card, CardWish.Ask ask) {
    return Objects.requireNonNull(node.cards().get(card).amountsFor(ask));
  }

  private Cards.State twinOf(int position) {
    return Cards.State.of(node.cards().get(position), loads[position]);
  }
}
