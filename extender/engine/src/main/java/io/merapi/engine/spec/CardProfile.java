package io.merapi.engine.spec;

import java.util.List;

/**
 * A kind of MIG instance.
 *
 * @param memory in the unit of the card's
 * @param cores in percent of the card's
 * @param size how many memory slices it takes
 * @param most how many of them one card holds
 * @param starts the memory slices at which one may begin, in rising order
 */
public record CardProfile(
    String name, long memory, int cores, int size, int most, List<Integer> starts) {
  public CardShare shareOf(CardSpec card, int start) {
    return new CardShare(card.uuid(), memory, cores, new CardCut(name, start, size));
  }

  /** Such as {@code 1g.10gb+me}, which takes engines that the card has few of, or lacks some. */
  boolean isVariant() {
    return name.contains("+") || name.contains("-");
  }

  boolean covers(CardProfile other) {
    return memory >= other.memory && cores >= other.cores && size >= other.size;
  }
}
