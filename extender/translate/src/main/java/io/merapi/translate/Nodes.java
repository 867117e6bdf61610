package io.merapi.translate;

import io.fabric8.kubernetes.api.model.Node;
import io.merapi.api.Metadata;
import io.merapi.api.Quantities;
import io.merapi.api.colocation.ColocationNames;
import io.merapi.api.schema.Absent;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.Resources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/** Describes a node to the engine. */
final class Nodes {
  private static final NodeSpec.Taint CORDON =
      new NodeSpec.Taint("node.kubernetes.io/unschedulable", "", "NoSchedule");

  private Nodes() {}

  static NodeSpec describe(Node node, VgpuResources vgpu) {
    Set<NodeSpec.Taint> taints = new LinkedHashSet<>();
    List<NodeSpec.Taint> softTaints = new ArrayList<>();
    if (node.getSpec() != null) {
      if (Boolean.TRUE.equals(node.getSpec().getUnschedulable())) {
        taints.add(CORDON);
      }
      Absent.asEmpty(node.getSpec().getTaints()).stream()
          .forEach(taint ->
              ("PreferNoSchedule".equals(taint.getEffect()) ? softTaints : taints)
                  .add(
                      new NodeSpec.Taint(
                          taint.getKey(),
                          Objects.requireNonNullElse(taint.getValue(), ""),
                          taint.getEffect())));
    }
    return new NodeSpec(
        node.getMetadata().getName(),
        labelsOf(node),
        List.copyOf(taints),
        allocatableOf(node, _ -> {}),
        new NodeSpec.Drawbacks(NodeTraits.isSpot(node), List.copyOf(softTaints)),
        NodeTraits.imagesOf(node),
        NodeCardsReading.of(node, vgpu, _ -> {}));
  }

  static List<String> ignoredIn(Node node, VgpuResources vgpu) {
    List<String> ignored = new ArrayList<>();
    allocatableOf(node, cause -> ignored.add("status.allocatable counts as none for " + cause));
    var _ = NodeCardsReading.of(node, vgpu, ignored::add);
    return ignored;
  }

  /** The engine knows no annotations, so this one is shown to it as a label. */
  private static Map<String, String> labelsOf(Node node) {
    if (!"true".equals(Metadata.annotations(node).get(ColocationNames.UNDER_PRESSURE))) {
      return Metadata.labels(node);
    }
    Map<String, String> labels = new HashMap<>(Metadata.labels(node));
    labels.put(ColocationNames.UNDER_PRESSURE, "true");
    return labels;
  }

  /** One unreadable amount must not hide the rest of the node, such as a new taint. */
  private static Resources allocatableOf(Node node, Consumer<String> unreadable) {
    Map<String, Long> amounts = new HashMap<>();
    Absent.asEmpty(node.getStatus() == null ? null : node.getStatus().getAllocatable())
        .forEach((resource, quantity) -> {
          try {
            amounts.put(resource, Quantities.amount(resource, quantity));
          } catch (IllegalArgumentException failure) {
            unreadable.accept(String.valueOf(failure.getMessage()));
          }
        });
    return new Resources(amounts);
  }
}
