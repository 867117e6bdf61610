package io.merapi.gpu.node;

import io.fabric8.kubernetes.api.model.Node;
import io.merapi.api.Metadata;
import io.merapi.api.vgpu.Card;
import io.merapi.api.vgpu.CardFaults;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.gpu.cdi.DriverEdits;
import io.merapi.gpu.health.GpuState;
import io.merapi.gpu.inventory.Gpu;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The node at one moment.
 *
 * @param problems each need that is not met, with the reason; any of them withdraws every card
 * @param excluded why a card is not ours to offer, by UUID
 * @param taken those of the excluded cards that another daemon offers, or whose pods have them
 * @param driverEdits null if there is a problem with the driver or the toolkit
 * @param notices what an operator should hear of once
 */
public record NodeSurvey(
    Node node,
    GpuState gpus,
    Map<Need, String> problems,
    Map<String, String> excluded,
    Set<String> taken,
    @Nullable DriverEdits driverEdits,
    List<String> notices) {
  /** Adds to the problems that no card is left, if there is no other cause for that. */
  public NodeSurvey {
    problems = new TreeMap<>(problems);
    List<Gpu> cards = gpus.inventory().cards();
    if (problems.isEmpty()
        && cards.stream()
            .noneMatch(card -> gpus.healthy(card.uuid()) && !excluded.containsKey(card.uuid()))) {
      problems.put(Need.CARDS, "no card can be offered: " + whyNone(gpus, excluded));
    }
  }

  public List<Gpu> cards() {
    return gpus.inventory().cards();
  }

  public boolean offers(String card) {
    return problems.isEmpty() && gpus.healthy(card) && !excluded.containsKey(card);
  }

  /** All the problems, in one line. */
  public Optional<String> problem() {
    return problems.isEmpty()
        ? Optional.empty()
        : Optional.of(String.join("; ", problems.values()));
  }

  public NodeSurvey withNotices(List<String> more) {
    return new NodeSurvey(
        node,
        gpus,
        problems,
        excluded,
        taken,
        driverEdits,
        Stream.concat(notices.stream(), more.stream()).toList());
  }

  /** What the Node should say of faults and problems. */
  public Map<String, String> annotations() {
    Map<String, String> annotations = new TreeMap<>();
    annotations.put(VgpuNames.FAULTS, CardFaults.format(gpus.faults()));
    annotations.put(VgpuNames.PROBLEM, problem().orElse(""));
    annotations.values().removeIf(String::isEmpty);
    return annotations;
  }

  /** The cards that the node lists in its register. */
  public static List<Card> published(Node node) {
    try {
      return Card.parse(Metadata.annotation(node, VgpuNames.REGISTER).orElse(""));
    } catch (IllegalArgumentException _) {
      return List.of();
    }
  }

  /** Such as {@code containerd://2.1.4}, or empty. */
  public static String runtimeOf(Node node) {
    return node.getStatus() == null || node.getStatus().getNodeInfo() == null
        ? ""
        : Objects.requireNonNullElse(
            node.getStatus().getNodeInfo().getContainerRuntimeVersion(), "");
  }

  private static String whyNone(GpuState gpus, Map<String, String> excluded) {
    Map<String, List<String>> cardsByReason = new LinkedHashMap<>();
    for (Gpu card : gpus.inventory().cards()) {
      cardsByReason
          .computeIfAbsent(
              excluded.getOrDefault(card.uuid(), "it has failed"), _ -> new ArrayList<>())
          .add(Integer.toString(card.index()));
    }
    List<String> reasons = new ArrayList<>(gpus.inventory().unreadable());
    cardsByReason.forEach(
        (reason, indexes) -> reasons.add("card " + String.join(", ", indexes) + ": " + reason));
    return reasons.isEmpty() ? "the driver finds none" : String.join("; ", reasons);
  }
}
