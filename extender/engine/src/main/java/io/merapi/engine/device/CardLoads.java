package io.merapi.engine.device;

import io.merapi.engine.spec.CardShare;
import io.merapi.engine.spec.CardSpec;
import io.merapi.engine.spec.Grant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Running totals for cards, by UUID, so that they outlast a card's absence from its node. */
public final class CardLoads {
  private final Map<String, Load> byCard = new HashMap<>();

  public Load of(CardSpec card) {
    return byCard.getOrDefault(card.uuid(), Load.NONE);
  }

  /** Adds a grant, or with a negative sign takes it away. */
  public void count(Grant grant, int sign) {
    for (List<CardShare> container : grant.containers()) {
      for (CardShare share : container) {
        byCard.compute(
            share.card(),
            (_, old) -> {
              Load next = (old == null ? Load.NONE : old).plus(share, sign);
              return next.equals(Load.NONE) ? null : next;
            });
      }
    }
  }
}
