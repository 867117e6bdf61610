package io.merapi.dra.offer;

import io.merapi.dra.device.DeviceName;
import io.merapi.dra.device.DraNames;
import io.merapi.dra.device.Use;
import io.merapi.gpu.inventory.Gpu;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Gives each card its one use.
 *
 * @param held the devices of the prepared claims
 */
public record Uses(Features features, SharedCards shared, List<DeviceName> held) {
  public Use of(Gpu card) {
    if (card.mig()) {
      return Use.PARTITIONED;
    }
    return features.shares() && shared.includes(card) ? Use.SHARED : Use.WHOLE;
  }

  /** A card changes its use only when the claims of the old one have ended. */
  public Optional<String> exclusion(Gpu card) {
    return held.stream()
        .filter(device -> device.card().equals(card.uuid()) && device.use() != of(card))
        .findFirst()
        .map(device ->
            "it is to be given out %s, but claims still have it %s"
                .formatted(of(card).manner(), device.use().manner()));
  }

  /** Whether the feature gates make a difference to any of these cards. */
  public boolean dependOnGates(List<Gpu> cards) {
    return cards.stream().anyMatch(card -> card.mig() || shared.includes(card));
  }

  /** What is not offered for want of a gate. */
  public List<String> fallbacks(List<Gpu> cards) {
    List<String> fallbacks = new ArrayList<>();
    if (!features.shares()) {
      indexes(cards, card -> !card.mig() && shared.includes(card))
          .map(some -> fallback(Features.SHARES_GATE, some, "whole, not in shares"))
          .ifPresent(fallbacks::add);
    }
    if (!features.partitions()) {
      indexes(cards, Gpu::mig)
          .map(some -> fallback(Features.PARTITIONS_GATE, some, "only as its largest MIG instance"))
          .ifPresent(fallbacks::add);
    }
    return fallbacks;
  }

  /** What the operator has asked for in vain. */
  public List<String> notices(List<Gpu> cards) {
    List<String> notices = fallbacks(cards);
    if (!cards.isEmpty()) {
      shared.strangers(cards).stream()
          .map(name -> "the shared cards include " + name + ", which is no card of this node")
          .forEach(notices::add);
    }
    indexes(cards, card -> card.mig() && shared.includes(card))
        .map(some -> "card %s is in MIG mode, despite %s".formatted(some, DraNames.SHARED_CARDS))
        .ifPresent(notices::add);
    return notices;
  }

  private static String fallback(String gate, String indexes, String manner) {
    return "the feature gate %s is off in the API server, so card %s is offered %s"
        .formatted(gate, indexes, manner);
  }

  private static Optional<String> indexes(List<Gpu> cards, Predicate<Gpu> wanted) {
    return Optional.of(
            cards.stream()
                .filter(wanted)
                .map(Gpu::index)
                .sorted()
                .map(String::valueOf)
                .collect(Collectors.joining(", ")))
        .filter(list -> !list.isEmpty());
  }
}
