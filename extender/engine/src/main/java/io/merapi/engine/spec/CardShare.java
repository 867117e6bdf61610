package io.merapi.engine.spec;

import org.jspecify.annotations.Nullable;

/**
 * What one container holds of one card.
 *
 * @param card its UUID
 * @param cores in percent; 0 means unthrottled
 * @param cut its MIG instance, or null. A share without one takes all of a card in MIG mode
 */
public record CardShare(String card, long memory, int cores, @Nullable CardCut cut) {
  public CardShare(String card, long memory, int cores) {
    this(card, memory, cores, null);
  }
}
