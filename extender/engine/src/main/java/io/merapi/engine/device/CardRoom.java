package io.merapi.engine.device;

import io.merapi.engine.spec.CardShare;
import io.merapi.engine.spec.CardSpec;
import io.merapi.engine.spec.CardWish;
import io.merapi.engine.spec.Grant;
import java.util.List;
import java.util.function.Function;

/** What a node's healthy cards have free, in GPUs, of which a part of a card is a fraction. */
public final class CardRoom {
  /**
   * What the cards offer to like containers.
   *
   * @param places how many shares they could still give
   * @param reachable what is free on the cards that could give one
   * @param eachShare what one share takes, on average
   */
  public record Offer(long places, double reachable, double eachShare) {}

  private final List<CardSpec> cards;
  private final Load[] loads;

  /** As it would be with that grant added. */
  CardRoom(List<CardSpec> all, Function<CardSpec, Load> loadOf, Grant added) {
    cards = all.stream().filter(CardSpec::healthy).toList();
    loads = new Load[cards.size()];
    List<CardShare> shares = added.shares();
    for (int index = 0; index < loads.length; index++) {
      loads[index] = loadOf.apply(cards.get(index));
      for (CardShare share : shares) {
        if (share.card().equals(cards.get(index).uuid())) {
          loads[index] = loads[index].plus(share, 1);
        }
      }
    }
  }

  public double free() {
    double free = 0;
    for (int index = 0; index < loads.length; index++) {
      free += freeOn(index);
    }
    return free;
  }

  public Offer offerTo(CardWish.Ask ask) {
    long places = 0;
    double reachable = 0;
    double taken = 0;
    for (int index = 0; index < loads.length; index++) {
      CardSpec card = cards.get(index);
      int room = loads[index].roomFor(ask, card);
      if (room > 0) {
        double free = freeOn(index);
        places += room;
        reachable += free;
        taken += Math.min(free, room * partOf(card, ask.memoryOn(card), ask.cores()));
      }
    }
    return new Offer(places, reachable, places == 0 ? 0 : taken / places);
  }

  /** By its memory or its cores, whichever is the greater part. */
  public static double partOf(CardSpec card, long memory, int cores) {
    return Math.max(
        (double) memory / Math.max(1, card.memory()), (double) cores / CardWish.ALL_CORES);
  }

  private double freeOn(int index) {
    return Math.max(0, 1 - partOf(cards.get(index), loads[index].memory(), loads[index].cores()));
  }
}
