package io.merapi.engine.spec;

import java.util.Locale;
import java.util.Set;

/**
 * Which cards a pod may use. An empty list rules nothing out.
 *
 * @param models parts of names, in upper case, one of which the card's model must have
 */
public record CardRule(
    Set<String> uuids,
    Set<String> avoidedUuids,
    Set<String> models,
    Set<String> avoidedModels,
    Mode mode) {
  public static final CardRule ANY_CARD = new CardRule(Set.of(), Set.of(), Set.of(), Set.of());

  /** How a card must be shared. */
  public enum Mode {
    EITHER,
    SOFTWARE,
    MIG;

    public boolean allows(CardSpec card) {
      return this == EITHER || card.isMig() == (this == MIG);
    }
  }

  public CardRule(
      Set<String> uuids, Set<String> avoidedUuids, Set<String> models, Set<String> avoidedModels) {
    this(uuids, avoidedUuids, models, avoidedModels, Mode.EITHER);
  }

  public boolean allows(CardSpec card) {
    return mode.allows(card)
        && (uuids.isEmpty() || uuids.contains(card.uuid()))
        && !avoidedUuids.contains(card.uuid())
        && (models.isEmpty() || isAmong(card, models))
        && (avoidedModels.isEmpty() || !isAmong(card, avoidedModels));
  }

  public boolean namesCards() {
    return !uuids.isEmpty() || !avoidedUuids.isEmpty();
  }

  private static boolean isAmong(CardSpec card, Set<String> parts) {
    return parts.stream().anyMatch(card.model().toUpperCase(Locale.ROOT)::contains);
  }
}
