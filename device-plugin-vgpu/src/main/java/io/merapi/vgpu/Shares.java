package io.merapi.vgpu;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.gpu.cdi.DriverEdits;
import io.merapi.gpu.cdi.Edits;
import io.merapi.gpu.grant.Grant;
import io.merapi.gpu.inventory.Gpu;
import io.merapi.gpu.limiter.Limit;
import io.merapi.gpu.limiter.Limiter;
import io.merapi.gpu.limiter.OptOut;
import io.merapi.gpu.node.Announcer;
import io.merapi.gpu.node.Need;
import io.merapi.gpu.plugin.Division;
import io.merapi.gpu.plugin.container.Holder;
import io.merapi.gpu.plugin.offer.Survey;
import io.merapi.gpu.plugin.offer.Terms;
import io.merapi.gpu.plugin.settings.Settings;
import io.merapi.gpu.plugin.settings.Units;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Divides cards in software: a container gets whole cards, and a limiter that holds it back. */
final class Shares implements Division {
  private final Limiter limiter;
  private final boolean allowOptOut;
  private final Announcer.Events events;

  Shares(Limiter limiter, boolean allowOptOut, Announcer.Events events) {
    this.limiter = limiter;
    this.allowOptOut = allowOptOut;
    this.events = events;
  }

  @Override
  public Terms terms(Settings settings) {
    return new Terms(
        limiter.install().map(problem -> Map.of(Need.LIMITER, problem)).orElse(Map.of()),
        card -> card.mig() ? Optional.of("it is in MIG mode") : Optional.empty(),
        List.of(),
        Map.of());
  }

  @Override
  public Grant check(Pod pod, String container, Survey survey) {
    Units units = survey.settings().units();
    return Grant.checked(
        pod,
        container,
        survey.node().getMetadata().getName(),
        units.names(),
        survey.cards().stream().collect(Collectors.toMap(Gpu::uuid, units::memoryOf)));
  }

  @Override
  public Optional<String> obstacle(Gpu card, DriverEdits driver) {
    return driver.gap(card);
  }

  @Override
  public Function<Path, Edits> outfit(
      Holder holder, List<Gpu> cards, Survey survey, DriverEdits driver) {
    // HAMi-core's limits go by CUDA's numbers for the cards.
    List<Limit> limits =
        cards.stream()
            .flatMap(
                card -> holder.limits().stream().filter(limit -> limit.card().equals(card.uuid())))
            .toList();
    Limiter own = holder.optsOut() && allowOptOut ? Limiter.none() : limiter;
    return ownFile -> driver.forCards(cards).add(own.edits(limits, ownFile));
  }

  @Override
  public void welcome(Pod pod, Holder holder) {
    if (holder.optsOut() && !allowOptOut) {
      events.warning(
          pod,
          "VgpuLimitKept",
          "Container %s sets %s, which has no effect unless the operator allows it"
              .formatted(holder.container(), OptOut.VARIABLE));
    }
  }
}
