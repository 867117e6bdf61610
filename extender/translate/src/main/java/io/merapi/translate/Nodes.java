package io.merapi.translate;

import io.fabric8.kubernetes.api.model.Node;
import io.merapi.api.Metadata;
import io.merapi.api.Quantities;
import io.merapi.api.schema.Absent;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.Resources;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Describes a node to the engine. */
final class Nodes {
  private static final NodeSpec.Taint CORDON =
      new NodeSpec.Taint("node.kubernetes.io/unschedulable", "", "NoSchedule");

  private Nodes() {}

  static NodeSpec describe(Node node) {
    Set<NodeSpec.Taint> taints = new LinkedHashSet<>();
    if (node.getSpec() != null) {
      if (Boolean.TRUE.equals(node.getSpec().getUnschedulable())) {
        taints.add(CORDON);
      }
      Absent.asEmpty(node.getSpec().getTaints()).stream()
          .filter(taint -> !"PreferNoSchedule".equals(taint.getEffect()))
          .forEach(taint ->
              taints.add(
                  new NodeSpec.Taint(
                      taint.getKey(),
                      Objects.requireNonNullElse(taint.getValue(), ""),
                      taint.getEffect())));
    }
    Resources allocatable =
        new Resources(
            Quantities.amounts(
                node.getStatus() == null ? null : node.getStatus().getAllocatable()));
    return new NodeSpec(
        node.getMetadata().getName(), Metadata.labels(node), List.copyOf(taints), allocatable);
  }
}
