package io.merapi.gpu.mig;

/**
 * The wish for one instance. Equal orders are for the same instance.
 *
 * @param owner {@code pod/UID} or {@code claim/UID}, and whatever its daemon adds
 * @param card the card's UUID
 * @param start the first memory slice
 */
public record Order(String owner, String card, String profile, int start) {
  /** For messages. */
  String inWords() {
    return "%s at slice %d of card %s".formatted(profile, start, card);
  }
}
