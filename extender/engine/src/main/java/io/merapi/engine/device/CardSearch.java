package io.merapi.engine.device;

import io.merapi.engine.spec.CardShare;
import io.merapi.engine.spec.CardSpec;
import io.merapi.engine.spec.CardWish;
import io.merapi.engine.spec.Grant;
import io.merapi.engine.spec.NodeCards;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Questions about one pod and the cards of one node, as they stand when it is made. */
public final class CardSearch {
  private final NodeCards node;
  private final CardWish wish;

  /** The positions of the cards that are well, and that the pod's rules allow. */
  private final List<Integer> usable = new ArrayList<>();

  private final Load[] loads;
  private int steps;

  CardSearch(NodeCards node, CardWish wish, Set<String> barred, Function<CardSpec, Load> loadOf) {
    this.node = node;
    this.wish = wish;
    this.loads = new Load[node.cards().size()];
    for (int position = 0; position < loads.length; position++) {
      CardSpec card = node.cards().get(position);
      loads[position] = loadOf.apply(card);
      if (card.healthy() && wish.rule().allows(card) && !barred.contains(card.uuid())) {
        usable.add(position);
      }
    }
  }

  /** How many such pods the cards take. Never too low, and exact for pods with one container. */
  public int room() {
    int room = Integer.MAX_VALUE;
    for (CardWish.Ask ask : wish.asks()) {
      room = Math.min(room, roomFor(ask));
      // Under geometries, a large instance need not take the place of a small one.
      if (wish.asks().size() > 1 && !node.hasMig()) {
        room = Math.min(room, roomBesideLargerOnes(ask));
      }
    }
    return room;
  }

  public boolean fits() {
    return room() > 0 && (wish.asks().size() <= 1 || any() != null);
  }

  /** Whether the pod, coming last, can have these very shares, which were chosen for it earlier. */
  public boolean accepts(Grant grant) {
    return carries(grant)
        && grant.shares().stream()
            .allMatch(share -> loads[positionOf(share.card())].cores() < CardWish.ALL_CORES);
  }

  /** The same, but for the rule that a card with no cores left takes nobody. */
  boolean carries(Grant grant) {
    if (grant.containers().size() != wish.asks().size()) {
      return false;
    }
    Load[] after = loads.clone();
    for (int container = 0; container < wish.asks().size(); container++) {
      for (CardShare share : grant.containers().get(container)) {
        int position = positionOf(share.card());
        if (position < 0
            || !suits(share, wish.asks().get(container), node.cards().get(position))
            || !after[position].hasPlaceFor(share, node.cards().get(position))) {
          return false;
        }
        after[position] = after[position].plus(share, 1);
        if (!after[position].isWithin(node.cards().get(position))) {
          return false;
        }
      }
    }
    return true;
  }

  /** Null only if the pod does not {@linkplain #fits fit}. */
  public @Nullable Grant best(CardOrder order) {
    List<Grant> found = choices(order, 1, true);
    // The search is bounded, so one order can miss what another finds.
    return found.isEmpty() ? any() : found.getFirst();
  }

  /**
   * Ways to serve the pod, the best first.
   *
   * @param foldTwins whether one of several cards of equal model and load stands for them all
   */
  public List<Grant> choices(CardOrder order, int most, boolean foldTwins) {
    if (room() == 0) {
      return List.of();
    }
    Assignments assignments = new Assignments(node, wish.asks(), usable, loads, order, foldTwins);
    List<Grant> found = assignments.find(most);
    steps += assignments.stepsTaken();
    return found;
  }

  /** The work that {@link #choices} has taken. */
  public int steps() {
    return steps;
  }

  /** Why the pod does not fit, as words that can follow "3 nodes with". */
  public String objection() {
    return CardObjections.describe(node, wish, usable, loads);
  }

  private static boolean suits(CardShare share, CardWish.Ask ask, CardSpec card) {
    return card.isMig()
        ? new MigCard(card, Load.NONE).suits(share, ask)
        : share.memory() == ask.memoryOn(card);
  }

  /** Weighing links is dear, and never decides whether a pod fits. */
  private @Nullable Grant any() {
    List<Grant> found =
        new Assignments(node.withoutLinks(), wish.asks(), usable, loads, CardOrder.PACK, true)
            .find(1);
    return found.isEmpty() ? null : found.getFirst();
  }

  /** Each container that asks for as much as this one, or more, takes one of its places. */
  private int roomBesideLargerOnes(CardWish.Ask ask) {
    long places = 0;
    for (int position : usable) {
      places += loads[position].roomFor(ask, node.cards().get(position));
    }
    int needed = 0;
    for (CardWish.Ask other : wish.asks()) {
      needed += other.covers(ask) ? other.cards() : 0;
    }
    return (int) Math.min(Integer.MAX_VALUE, places / needed);
  }

  /** No pod takes a card twice for one container, so m pods can use m places on each card. */
  private int roomFor(CardWish.Ask ask) {
    int[] places = new int[usable.size()];
    long total = 0;
    for (int index = 0; index < places.length; index++) {
      int position = usable.get(index);
      int room = loads[position].roomFor(ask, node.cards().get(position));
      places[index] = wish.apart() ? Math.min(1, room) : room;
      total += places[index];
    }
    if (places.length < ask.cards()) {
      return 0;
    }
    Arrays.sort(places);
    // A card with more places than there can be pods serves every pod, and the rest share the rest.
    int cards = ask.cards();
    for (int index = places.length - 1; cards > 1 && places[index] > total / cards; index--) {
      total -= places[index];
      cards--;
    }
    return (int) Math.min(Integer.MAX_VALUE, total / cards);
  }

  private int positionOf(String uuid) {
    return usable.stream()
        .filter(position -> node.cards().get(position).uuid().equals(uuid))
        .findFirst()
        .orElse(-1);
  }
}
