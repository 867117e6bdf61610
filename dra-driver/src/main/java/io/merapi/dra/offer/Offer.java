package io.merapi.dra.offer;

import io.fabric8.kubernetes.api.model.resource.v1.DeviceAttribute;
import io.merapi.dra.device.DeviceName;
import io.merapi.dra.device.Use;
import io.merapi.gpu.inventory.Gpu;
import io.merapi.gpu.mig.CardState;
import io.merapi.gpu.mig.Layout;
import io.merapi.gpu.mig.MigException;
import io.merapi.gpu.node.NodeSurvey;
import io.merapi.nvml.MigProfile;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the node offers. It is small, and equal offers make equal slices. */
public record Offer(Features features, int sharesPerCard, List<Card> cards) {
  private static final Logger LOG = LoggerFactory.getLogger(Offer.class);

  /**
   * One card on offer.
   *
   * @param layout present if its instances are to exclude each other by counters
   * @param places where instances may be cut, the best for each profile first
   */
  public record Card(
      Gpu gpu,
      Use use,
      Map<String, DeviceAttribute> attributes,
      Optional<Layout> layout,
      List<Place> places) {}

  /** An instance that could be cut. */
  public record Place(MigProfile profile, int start) {
    IntStream memorySlices() {
      return IntStream.range(start, start + profile.memorySlices());
    }
  }

  /** Takes the cards that the survey offers, with the state of those in MIG mode by UUID. */
  public static Offer of(
      NodeSurvey survey,
      Uses uses,
      int sharesPerCard,
      Attributes attributes,
      Map<String, CardState> states) {
    List<Card> cards = new ArrayList<>();
    for (Gpu gpu : survey.cards().stream().filter(card -> survey.offers(card.uuid())).toList()) {
      Optional<CardState> state = Optional.ofNullable(gpu.mig() ? states.get(gpu.uuid()) : null);
      try {
        cards.add(
            new Card(
                gpu,
                uses.of(gpu),
                attributes.of(gpu, survey.gpus().inventory(), Instant.now()),
                state.flatMap(CardState::layout).filter(_ -> uses.features().partitions()),
                state.map(known -> places(gpu, known, uses)).orElse(List.of())));
      } catch (MigException silence) {
        LOG.warn("Cannot describe a card, which is not offered yet: {}", silence.getMessage());
      }
    }
    return new Offer(uses.features(), sharesPerCard, cards);
  }

  /**
   * kube-scheduler takes the first that is free. The large profiles of every card so far start at
   * its beginning, so instances are placed from its end.
   */
  private static List<Place> places(Gpu card, CardState state, Uses uses) {
    List<Place> all =
        state.layout().stream()
            .flatMap(layout -> layout.profiles().stream())
            .filter(MigProfile::isPlain)
            .flatMap(profile ->
                profile.starts().stream()
                    .sorted(Comparator.reverseOrder())
                    .map(start -> new Place(profile, start)))
            .toList();
    Set<Integer> blocked = state.blockedSlices();
    return (uses.features().partitions() ? all : largestAlone(card, all, uses.held()))
        .stream().filter(place -> place.memorySlices().noneMatch(blocked::contains)).toList();
  }

  /** Without counters, nothing would keep it from instances that were cut while there were some. */
  private static List<Place> largestAlone(Gpu card, List<Place> all, List<DeviceName> held) {
    if (all.isEmpty()) {
      return all;
    }
    Place largest = all.getLast();
    DeviceName name = DeviceName.instance(card.uuid(), largest.profile().name(), largest.start());
    return held.stream().anyMatch(other -> other.card().equals(card.uuid()) && !other.equals(name))
        ? List.of()
        : List.of(largest);
  }
}
