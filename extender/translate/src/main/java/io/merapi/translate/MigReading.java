package io.merapi.translate;

import io.fabric8.kubernetes.api.model.Node;
import io.merapi.api.Metadata;
import io.merapi.api.vgpu.Card;
import io.merapi.api.vgpu.MigLayout;
import io.merapi.api.vgpu.MigLayouts;
import io.merapi.api.vgpu.MigProfile;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.engine.spec.CardLayout;
import io.merapi.engine.spec.CardProfile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads how a node's cards in MIG mode can be cut. One whose layout is not known is not used. */
final class MigReading {
  private static final CardLayout UNKNOWN = new CardLayout(1, List.of(), List.of());

  private final Map<String, CardLayout> layouts = new HashMap<>();
  private Map<String, List<Integer>> blocked = Map.of();
  private @Nullable String problem;

  private MigReading() {}

  static MigReading of(Node node, List<Card> cards, Consumer<String> ignored) {
    MigReading reading = new MigReading();
    if (cards.stream().noneMatch(MigReading::isMig)) {
      return reading;
    }
    try {
      Metadata.annotation(node, VgpuNames.MIG_LAYOUTS)
          .map(MigLayouts::parse)
          .ifPresent(reading::take);
    } catch (IllegalArgumentException garbled) {
      reading.problem = VgpuNames.MIG_LAYOUTS + " cannot be read";
      ignored.accept(
          "no card in MIG mode is used, as %s: %s"
              .formatted(reading.problem, garbled.getMessage()));
      return reading;
    }
    if (cards.stream().anyMatch(card -> card.healthy() && !reading.isUsable(card))) {
      reading.problem = VgpuNames.MIG_LAYOUTS + " lacks cards that are in MIG mode";
      ignored.accept(reading.problem + ", and those are not used; Merapi's MIG daemon writes it");
    }
    return reading;
  }

  static boolean isMig(Card card) {
    return card.mode().equals(Card.MIG_MODE);
  }

  Optional<String> problem() {
    return Optional.ofNullable(problem);
  }

  boolean isUsable(Card card) {
    return !isMig(card) || layouts.containsKey(card.uuid());
  }

  /** Null for a card that is shared in software. */
  @Nullable CardLayout layoutOf(Card card) {
    return isMig(card) ? layouts.getOrDefault(card.uuid(), UNKNOWN) : null;
  }

  /** A bit for each slice. */
  int blockedOn(Card card) {
    return isMig(card)
        ? blocked.getOrDefault(card.uuid(), List.of()).stream()
            .reduce(0, (slices, slice) -> slices | (1 << slice))
        : 0;
  }

  private void take(MigLayouts published) {
    blocked = published.blocked();
    for (MigLayout group : published.groups()) {
      CardLayout layout =
          CardLayout.of(
              group.memorySlices(),
              group.profiles().stream().map(profile -> describe(profile, group)).toList(),
              group.geometries());
      group.cards().forEach(uuid -> layouts.putIfAbsent(uuid, layout));
    }
  }

  private static CardProfile describe(MigProfile profile, MigLayout group) {
    return new CardProfile(
        profile.name(),
        group.memoryOf(profile),
        group.coresOf(profile),
        profile.memorySlices(),
        profile.most(),
        profile.starts().stream().sorted().toList());
  }
}
