package io.merapi.engine.device;

import io.merapi.engine.spec.CardLayout;
import io.merapi.engine.spec.CardProfile;
import io.merapi.engine.spec.CardSpec;
import io.merapi.engine.spec.CardWish;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** Says why cards in MIG mode have no room for a container, going by the one that comes nearest. */
final class MigObjections {
  /** From the farthest miss to the nearest. */
  private enum Miss {
    NO_PROFILE,
    TOO_SMALL,
    FULL,
    BLOCKED,
    FRAGMENTED,
    NOT_ALLOWED
  }

  /** A card that has no room for the container. */
  record Refusal(CardSpec card, Load load) {}

  private MigObjections() {}

  /** Words that can follow "no card". */
  static String describe(List<Refusal> refusals, CardWish.Ask ask) {
    Refusal nearest =
        refusals.stream()
            .max(
                Comparator.comparing((Refusal refusal) -> missOf(refusal, ask))
                    .thenComparingLong(refusal -> refusal.card().memory()))
            .orElseThrow();
    CardLayout layout = Objects.requireNonNull(nearest.card().layout());
    CardProfile wanted = layout.profileFor(ask);
    CardProfile named = wanted == null ? layout.largest() : wanted;
    String name = named == null ? "" : named.name();
    String place = "with a place for MIG profile " + name;
    return switch (missOf(nearest, ask)) {
      case NO_PROFILE -> "with a MIG profile that knownMigGeometries allows";
      case TOO_SMALL -> "with a MIG profile that is large enough (the largest is " + name + ")";
      case FULL -> "with the slices free for MIG profile " + name;
      case BLOCKED -> place + ", but for slices that its node reports as blocked";
      case FRAGMENTED -> place + ", as the free slices are fragmented";
      case NOT_ALLOWED ->
          "whose allowed geometries have MIG profile " + name + " beside its others";
    };
  }

  private static Miss missOf(Refusal refusal, CardWish.Ask ask) {
    CardLayout layout = Objects.requireNonNull(refusal.card().layout());
    CardProfile profile = layout.profileFor(ask);
    if (profile == null) {
      return layout.profiles().isEmpty() ? Miss.NO_PROFILE : Miss.TOO_SMALL;
    }
    MigCard card = new MigCard(refusal.card(), refusal.load());
    if (card.amountsRoomFor(profile) == 0) {
      return Miss.FULL;
    }
    if (card.placesFor(profile) > 0) {
      return Miss.NOT_ALLOWED;
    }
    if (new MigCard(refusal.card().unblocked(), refusal.load()).placesFor(profile) > 0) {
      return Miss.BLOCKED;
    }
    return card.freeSlices() >= profile.size() ? Miss.FRAGMENTED : Miss.FULL;
  }
}
