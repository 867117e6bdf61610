package io.merapi.mig;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.gpu.grant.Grant;
import io.merapi.gpu.inventory.Gpu;
import io.merapi.gpu.mig.Cutter;
import io.merapi.gpu.mig.MigException;
import io.merapi.gpu.node.MigModes;
import io.merapi.gpu.plugin.container.Holder;
import io.merapi.gpu.plugin.offer.Survey;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Keeps the instances of all cards. One thread tends them, and any may read. */
final class Keeper {
  private final Cutter cutter;
  private final Duration period;
  private final InstantSource clock;
  private final MigModes modes;
  private final Map<String, CardKeeper> cards = new ConcurrentHashMap<>();

  Keeper(Cutter cutter, Duration period, InstantSource clock) {
    this.cutter = cutter;
    this.period = period;
    this.clock = clock;
    modes = new MigModes(cutter, period, clock);
  }

  /** Reads the profiles of the cards that are new, which is quick and changes nothing. */
  void meet(Survey survey) {
    cards.keySet().retainAll(survey.cards().stream().map(Gpu::uuid).toList());
    for (Gpu card : survey.cards()) {
      if (!cards.containsKey(card.uuid())) {
        cards.put(
            card.uuid(),
            new CardKeeper(cutter, modes, new Setbacks(period, clock), first(card, survey)));
      }
    }
  }

  /**
   * Cuts and destroys, which can take seconds for each instance.
   *
   * @param onChange hears of a card's finding before and after, whenever that has changed
   */
  void tend(Survey survey, Supplier<List<Holder>> holders, BiConsumer<Finding, Finding> onChange) {
    meet(survey);
    // Without settings, the grants cannot be read, and every instance would seem unwanted.
    if (!survey.configuration().known()) {
      return;
    }
    for (Gpu card : survey.cards()) {
      CardKeeper keeper = Objects.requireNonNull(cards.get(card.uuid()));
      Finding before = keeper.finding();
      keeper.tend(card, survey, grant -> isValid(grant, survey), holders);
      if (!keeper.finding().equals(before)) {
        onChange.accept(before, keeper.finding());
      }
    }
  }

  Optional<Finding> finding(String card) {
    return Optional.ofNullable(cards.get(card)).map(CardKeeper::finding);
  }

  /** In the order of the cards' places on the bus. */
  List<Finding> findings() {
    return cards.values().stream()
        .map(CardKeeper::finding)
        .sorted(Comparator.comparing(finding -> finding.card().busId()))
        .toList();
  }

  /** Why the pod has been given up on, if it has. */
  Optional<String> failureOf(String podUid) {
    return findings().stream()
        .flatMap(finding -> Stream.ofNullable(finding.failures().get(podUid)))
        .findFirst();
  }

  /** Throws an {@link IllegalArgumentException} unless the container's grant may be served. */
  Grant check(Pod pod, String container, Survey survey) {
    return GrantCheck.checked(
        pod, container, survey, card -> finding(card).flatMap(Finding::layout));
  }

  private boolean isValid(Grant grant, Survey survey) {
    try {
      var _ = check(grant.pod(), grant.container(), survey);
      return true;
    } catch (IllegalArgumentException _) {
      return false; // Its container is refused, with the reason.
    }
  }

  private Finding first(Gpu card, Survey survey) {
    Finding unread = Finding.inherited(card, Optional.empty(), survey);
    if (!survey.base().gpus().healthy(card.uuid())) {
      return unread.excluded("its MIG profiles cannot be read until it is well");
    }
    try {
      return Finding.inherited(card, cutter.layout(card.uuid()), survey);
    } catch (MigException failure) {
      return unread.excluded(String.valueOf(failure.getMessage()));
    }
  }
}
