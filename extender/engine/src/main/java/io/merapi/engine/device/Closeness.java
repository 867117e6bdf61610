package io.merapi.engine.device;

import io.merapi.engine.spec.NodeCards;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** How well some cards reach each other. A collective runs at the pace of its weakest link. */
record Closeness(int weakest, long total) {
  private static final Comparator<Closeness> ORDER =
      Comparator.comparingInt(Closeness::weakest).thenComparingLong(Closeness::total);

  static Closeness of(List<Integer> cards, NodeCards node) {
    Closeness closeness = new Closeness(Integer.MAX_VALUE, 0);
    for (int count = 1; count < cards.size(); count++) {
      closeness = closeness.joinedBy(cards.get(count), cards.subList(0, count), node);
    }
    return closeness;
  }

  /**
   * So many of the cards, well connected. A set is grown from each card in turn, and ties go to the
   * cards that are listed first.
   */
  static List<Integer> closestAmong(List<Integer> open, int wanted, NodeCards node) {
    List<Integer> best = open.subList(0, wanted);
    if (wanted == 1 || wanted == open.size() || node.links().isEmpty()) {
      return best;
    }
    for (int seed : open) {
      List<Integer> grown = grow(seed, open, wanted, node);
      if (ORDER.compare(of(grown, node), of(best, node)) > 0) {
        best = grown;
      }
    }
    return best;
  }

  private static List<Integer> grow(int seed, List<Integer> open, int wanted, NodeCards node) {
    List<Integer> chosen = new ArrayList<>(List.of(seed));
    Set<Integer> left = new LinkedHashSet<>(open);
    left.remove(seed);
    Closeness alone = of(chosen, node);
    while (chosen.size() < wanted) {
      Integer next =
          Collections.max(
              left, Comparator.comparing(card -> alone.joinedBy(card, chosen, node), ORDER));
      left.remove(next);
      chosen.add(next);
    }
    return chosen;
  }

  private Closeness joinedBy(int card, List<Integer> others, NodeCards node) {
    int least = weakest;
    long sum = total;
    for (int other : others) {
      least = Math.min(least, node.link(card, other));
      sum += node.link(card, other);
    }
    return new Closeness(least, sum);
  }
}
