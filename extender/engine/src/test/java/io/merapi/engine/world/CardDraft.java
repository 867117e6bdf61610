package io.merapi.engine.world;

import io.merapi.engine.spec.CardLayout;
import io.merapi.engine.spec.CardProfile;
import io.merapi.engine.spec.CardSpec;
import io.merapi.engine.spec.CardWish;
import io.merapi.engine.spec.NodeCards;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.Resources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A node with the shared GPUs NAME/0, NAME/1 and so on, in the making. */
public final class CardDraft {
  public static final String NUMBER = "volcano.sh/vgpu-number";
  public static final String MEMORY = "volcano.sh/vgpu-memory";
  public static final String CORES = "volcano.sh/vgpu-cores";

  /** No card is smaller, so this is what a waiting pod's percentage is taken of. */
  public static final long SMALLEST = 4;

  private final String name;
  private final List<CardSpec> cards = new ArrayList<>();
  private List<List<Integer>> links = List.of();
  private @Nullable String problem;

  private CardDraft(String name) {
    this.name = name;
  }

  /** Cards of one model with these memories, and ten shares each. */
  public static CardDraft node(String name, long... memories) {
    CardDraft draft = new CardDraft(name);
    LongStream.of(memories).forEach(memory -> draft.card("NVIDIA-A100", memory, 10));
    return draft;
  }

  public CardDraft card(String model, long memory, int shares) {
    cards.add(new CardSpec(name + "/" + cards.size(), model, shares, memory, true, null));
    return this;
  }

  /** Adds a card in MIG mode, with the memory of so many of its smallest profile's slices. */
  public CardDraft mig(CardLayout layout) {
    CardProfile smallest = layout.profiles().getFirst();
    return mig(layout, layout.slices() * smallest.memory() / smallest.size());
  }

  public CardDraft mig(CardLayout layout, long memory) {
    cards.add(new CardSpec(name + "/" + cards.size(), "MIG", 7, memory, true, null, layout, 0));
    return this;
  }

  /** Takes a bit for each slice. */
  public CardDraft blocked(int position, int slices) {
    CardSpec card = cards.get(position);
    return change(position, card.healthy(), card.fault(), slices);
  }

  /** Cards with equal numbers here are well linked. */
  public CardDraft islands(int... island) {
    links =
        IntStream.of(island)
            .mapToObj(from -> IntStream.of(island).mapToObj(to -> from == to ? 14 : 1).toList())
            .toList();
    return this;
  }

  public CardDraft withdrawn(int position, @Nullable String fault) {
    return change(position, false, fault, cards.get(position).blocked());
  }

  private CardDraft change(int position, boolean healthy, @Nullable String fault, int blocked) {
    CardSpec card = cards.get(position);
    cards.set(
        position,
        new CardSpec(
            card.uuid(),
            card.model(),
            card.shares(),
            card.memory(),
            healthy,
            fault,
            card.layout(),
            blocked));
    return this;
  }

  public CardDraft problem(String words) {
    problem = words;
    return this;
  }

  public NodeSpec build() {
    Resources size =
        new Resources(
            Map.of(
                Resources.CPU,
                64_000L,
                NUMBER,
                cards.stream().filter(CardSpec::healthy).mapToLong(CardSpec::shares).sum(),
                MEMORY,
                cards.stream().mapToLong(CardSpec::memory).sum(),
                CORES,
                100L * cards.size()));
    return new NodeSpec(name, Map.of(Shorthand.HOST, name), List.of(), size)
        .with(new NodeCards(List.copyOf(cards), links, problem, MEMORY, CORES));
  }

  static Resources withTotalsOf(CardWish wish, Resources request) {
    Map<String, Long> amounts = new HashMap<>(request.amounts());
    for (CardWish.Ask ask : wish.asks()) {
      amounts.merge(NUMBER, (long) ask.cards(), Long::sum);
      amounts.merge(MEMORY, ask.cards() * ask.memoryOn(SMALLEST), Long::sum);
      amounts.merge(CORES, (long) ask.cards() * ask.cores(), Long::sum);
    }
    return new Resources(amounts);
  }
}
