package io.merapi.mig;

import io.fabric8.kubernetes.api.model.Node;
import io.merapi.api.Metadata;
import io.merapi.api.vgpu.FailedCuts;
import io.merapi.api.vgpu.MigLayouts;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.gpu.inventory.Gpu;
import io.merapi.gpu.mig.Instance;
import io.merapi.gpu.mig.Layout;
import io.merapi.gpu.mig.Order;
import io.merapi.gpu.node.MigModes;
import io.merapi.gpu.plugin.offer.Survey;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one card.
 *
 * @param layout present while MIG mode is on
 * @param exclusion why the card is not offered, if so
 * @param blocked the memory slices that no new grant may take
 * @param instances those that pods have; null until the card has been reconciled
 * @param failures why pods cannot have their instances, for good, by the pod's UID
 */
record Finding(
    Gpu card,
    Optional<Layout> layout,
    Optional<String> exclusion,
    List<Integer> blocked,
    @Nullable Map<Order, Instance> instances,
    Map<String, String> failures,
    List<String> notices) {
  static final String MIG_OFF =
      "MIG mode is off: to have it switched on, annotate the node with "
          + MigModes.ANNOTATION
          + "=on";

  /** Until the card has been reconciled, what the Node said before a restart stays true. */
  static Finding inherited(Gpu card, Optional<Layout> layout, Survey survey) {
    MigLayouts published = published(survey.node());
    Map<String, String> failures =
        new TreeMap<>(
            FailedCuts.parse(
                Metadata.annotation(survey.node(), VgpuNames.MIG_FAILURES).orElse("")));
    failures.keySet().retainAll(Demand.podsOn(card, survey));
    return new Finding(
        card,
        layout,
        layout.isEmpty() ? Optional.of(MIG_OFF) : Optional.empty(),
        published.of(card.uuid()).isPresent()
            ? published.blocked().getOrDefault(card.uuid(), List.of())
            : allSlices(layout),
        null,
        failures,
        List.of());
  }

  static List<Integer> allSlices(Optional<Layout> layout) {
    return IntStream.range(0, layout.map(Layout::memorySlices).orElse(0)).boxed().toList();
  }

  Finding with(Optional<Layout> latest) {
    // Nothing is known yet of the instances on a card that has just come into MIG mode.
    return latest.equals(layout)
        ? this
        : new Finding(card, latest, exclusion, allSlices(latest), instances, failures, notices);
  }

  Finding closed(String notice) {
    return new Finding(
        card, layout, exclusion, allSlices(layout), instances, failures, List.of(notice));
  }

  Finding excluded(String reason) {
    return new Finding(card, layout, Optional.of(reason), blocked, instances, failures, notices);
  }

  /** The same without the failures of pods that have ended. */
  Finding among(Set<String> podUids) {
    Map<String, String> standing = new TreeMap<>(failures);
    standing.keySet().retainAll(podUids);
    return new Finding(card, layout, exclusion, blocked, instances, standing, notices);
  }

  private static MigLayouts published(Node node) {
    try {
      return Metadata.annotation(node, VgpuNames.MIG_LAYOUTS)
          .map(MigLayouts::parse)
          .orElse(MigLayouts.NONE);
    } catch (IllegalArgumentException _) {
      return MigLayouts.NONE;
    }
  }
}
