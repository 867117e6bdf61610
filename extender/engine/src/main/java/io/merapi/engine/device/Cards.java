package io.merapi.engine.device;

import io.merapi.engine.spec.CardLayout;
import io.merapi.engine.spec.CardShare;
import io.merapi.engine.spec.CardSpec;
import io.merapi.engine.spec.CardWish;
import io.merapi.engine.spec.Grant;
import io.merapi.engine.spec.NodeCards;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One node's shared GPUs, and what is on them. */
public final class Cards {
  /** Equal for cards that only their UUIDs and links tell apart. */
  public record State(
      String model,
      int shares,
      long memory,
      boolean healthy,
      @Nullable CardLayout layout,
      int blocked,
      Load load) {
    static State of(CardSpec card, Load load) {
      return new State(
          card.model(),
          card.shares(),
          card.memory(),
          card.healthy(),
          card.layout(),
          card.blocked(),
          load);
    }
  }

  private final CardLoads used = new CardLoads();
  private @Nullable CardLoads kept;
  private NodeCards spec = NodeCards.NONE;

  public NodeCards spec() {
    return spec;
  }

  public void describe(NodeCards newSpec) {
    spec = newSpec;
  }

  /** Adds a grant, or with a negative sign takes it away. */
  public void count(Grant grant, int sign) {
    used.count(grant, sign);
  }

  /** Sets what the search under way must leave free, if anything. */
  public void keep(@Nullable CardLoads loads) {
    kept = loads;
  }

  public Load loadOf(CardSpec card) {
    return kept == null ? used.of(card) : used.of(card).plusSurplusOf(kept.of(card));
  }

  /** How many cards are in each state. Equal for nodes whose cards could swap places. */
  public Map<State, Long> census() {
    return census(used::of);
  }

  /** The same, with what is kept counted as taken. */
  public Map<State, Long> censusBesideKept() {
    return census(this::loadOf);
  }

  private Map<State, Long> census(Function<CardSpec, Load> loadOf) {
    return spec.cards().isEmpty()
        ? Map.of()
        : spec.cards().stream()
            .collect(
                Collectors.groupingBy(
                    card -> State.of(card, loadOf.apply(card)), Collectors.counting()));
  }

  /** Asks about the cards as they are, leaving out those with these UUIDs. */
  public CardSearch search(CardWish wish, Set<String> barred) {
    return new CardSearch(spec, wish, barred, this::loadOf);
  }

  /** What would be free with this grant added. */
  public CardRoom roomBeside(Grant grant) {
    return new CardRoom(spec.cards(), used::of, grant);
  }

  /** Asks about the cards as if nothing were on them. */
  public CardSearch searchEmpty(CardWish wish) {
    return new CardSearch(spec, wish, Set.of(), _ -> Load.NONE);
  }

  /** Whether the cards of a grant that is counted here are well, and not over-committed. */
  public boolean bear(Grant grant) {
    return grant.shares().stream()
        .allMatch(share -> {
          CardSpec card = find(share.card());
          return card != null
              && card.healthy()
              && used.of(card).isWithin(card)
              && used.of(card).plus(share, -1).hasPlaceFor(share, card);
        });
  }

  /** Whether a grant that is not counted here would hold, in whichever order the sharers came. */
  public boolean couldBear(CardWish wish, Grant grant) {
    return search(wish, Set.of()).carries(grant);
  }

  /** The most that any of these cards would give a pod of one amount, over all its containers. */
  public long mostFor(CardWish wish, ToLongFunction<CardShare> amount) {
    long total = 0;
    for (CardWish.Ask ask : wish.asks()) {
      long most = 0;
      for (CardSpec card : spec.cards()) {
        CardShare share = wish.rule().allows(card) ? card.amountsFor(ask) : null;
        most = share == null ? most : Math.max(most, amount.applyAsLong(share));
      }
      total += ask.cards() * most;
    }
    return total;
  }

  /** How much of a resource the healthy cards have free. No limit, if cards do not count it. */
  public long freeOnHealthyCards(String resource) {
    Stream<CardSpec> healthy = spec.cards().stream().filter(CardSpec::healthy);
    if (resource.equals(spec.memoryResource())) {
      return healthy.mapToLong(card -> freeOf(card, card.memory(), used.of(card).memory())).sum();
    }
    return resource.equals(spec.coresResource())
        ? healthy.mapToLong(card -> freeOf(card, CardWish.ALL_CORES, used.of(card).cores())).sum()
        : Long.MAX_VALUE;
  }

  /** A card of the grant that has failed, or null. */
  public @Nullable CardSpec failedAmong(Grant grant) {
    return grant.shares().stream()
        .map(share -> find(share.card()))
        .filter(card -> card != null && card.fault() != null)
        .findFirst()
        .orElse(null);
  }

  /** The worst link between two cards of one container of the grant, or 0 if none has two. */
  public int weakestLinkOf(Grant grant) {
    List<String> uuids = spec.cards().stream().map(CardSpec::uuid).toList();
    return grant.containers().stream()
        .filter(shares -> shares.size() > 1)
        .map(shares -> shares.stream().map(share -> uuids.indexOf(share.card())).toList())
        .mapToInt(cards -> Closeness.of(cards, spec).weakest())
        .min()
        .orElse(0);
  }

  /** How many places for MIG instances lie within those of the grant. */
  public int placesCoveredBy(Grant grant) {
    int places = 0;
    for (CardShare share : grant.shares()) {
      CardLayout layout = Objects.requireNonNull(find(share.card())).layout();
      places += layout == null || share.cut() == null ? 0 : layout.placesWithin(share.cut());
    }
    return places;
  }

  /** From 0 to 1, how well the cards of a grant that is not counted yet suit the order. */
  public double likingFor(Grant grant, CardOrder order) {
    return grant.shares().stream()
        .mapToDouble(share -> {
          CardSpec card = Objects.requireNonNull(find(share.card()));
          Load load = used.of(card).plus(share, 1);
          return order == CardOrder.SPREAD
              ? 1.0 / load.sharers()
              : (double) load.memory() / card.memory();
        })
        .average()
        .orElse(0);
  }

  /** What blocked slices stand for is not free. */
  private long freeOf(CardSpec card, long total, long held) {
    CardLayout layout = card.layout();
    long unblocked =
        layout == null || card.blocked() == 0
            ? total
            : total * new MigCard(card, used.of(card)).freeSlices() / layout.slices();
    return Math.clamp(total - held, 0, unblocked);
  }

  private @Nullable CardSpec find(String uuid) {
    return spec.cards().stream().filter(card -> card.uuid().equals(uuid)).findAny().orElse(null);
  }
}
