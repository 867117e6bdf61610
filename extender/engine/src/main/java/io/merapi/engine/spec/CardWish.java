package io.merapi.engine.spec;

import java.util.List;

/**
 * What a pod asks of a node's shared GPUs. Its shape's request has the totals, with the least
 * memory and cores that it would take of any cards. What others add is charged when it is placed.
 *
 * @param apart whether it keeps off the cards of its gang's other members
 * @param memoryResource the name under which the cards' memory is counted
 * @param coresResource the same for their cores
 */
public record CardWish(
    List<Ask> asks, CardRule rule, boolean apart, String memoryResource, String coresResource) {
  public static final CardWish NONE = new CardWish(List.of(), CardRule.ANY_CARD, false, "", "");

  /** All of a card's cores. Who asks for them has the card alone. */
  public static final int ALL_CORES = 100;

  /**
   * What one container asks of each of so many different cards.
   *
   * @param percentage of the card's memory, or 0 to go by {@code memory}
   */
  public record Ask(int cards, long memory, int percentage, int cores) {
    /** Whether it takes at least as much as the other of any card. */
    public boolean covers(Ask other) {
      return memory >= other.memory
          && percentage >= other.percentage
          && cores >= other.cores
          && (percentage > 0) == (other.percentage > 0);
    }

    public long memoryOn(CardSpec card) {
      return memoryOn(card.memory());
    }

    public long memoryOn(long cardMemory) {
      return Math.max(1, percentage > 0 ? cardMemory * percentage / 100 : memory);
    }
  }

  public boolean isEmpty() {
    return asks.isEmpty();
  }

  /** Whether what it takes depends on the card even where cards are shared in software. */
  public boolean dependsOnTheCard() {
    return !isEmpty() && asks.stream().anyMatch(ask -> ask.percentage() > 0);
  }

  public String describeMemoryOf(Ask ask) {
    return ask.percentage() > 0
        ? ask.percentage() + "% of the memory"
        : ask.memory() + " " + memoryResource;
  }

  public boolean takesSeveralCards() {
    return asks.stream().anyMatch(ask -> ask.cards() > 1);
  }

  /** Whether it tells apart cards of one model and load. */
  public boolean isParticular() {
    return apart || rule.namesCards();
  }
}
