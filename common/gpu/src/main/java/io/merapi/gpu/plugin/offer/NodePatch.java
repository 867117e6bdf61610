package io.merapi.gpu.plugin.offer;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeStatus;
import io.merapi.api.Quantities;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.kube.MergePatch;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Brings a Node in line with an offer, in one request to its status, which takes annotations too.
 */
public final class NodePatch {
  // Those of all GPU daemons, so that what another has left is removed.
  private static final List<String> ANNOTATIONS =
      List.of(
          VgpuNames.REGISTER,
          VgpuNames.LINKS,
          VgpuNames.FAULTS,
          VgpuNames.PROBLEM,
          VgpuNames.MIG_LAYOUTS,
          VgpuNames.MIG_FAILURES,
          VgpuNames.FALLBACK);

  private NodePatch() {}

  /**
   * The patch, which is empty if the node already says all this.
   *
   * @param resources those that are ours to remove
   */
  public static MergePatch<Node> of(Node node, Offer offer, Set<String> resources) {
    MergePatch<Node> patch = MergePatch.of(node).annotate(ANNOTATIONS, offer.annotations());
    NodeStatus status = Objects.requireNonNullElseGet(node.getStatus(), NodeStatus::new);
    Map<String, Long> amounts = offer.capacity();
    Map.of(
            "capacity",
            Quantities.amounts(status.getCapacity()),
            "allocatable",
            Quantities.amounts(status.getAllocatable()))
        .forEach((field, present) ->
            resources.forEach(resource ->
                patch.change(
                    text(present.get(resource)),
                    text(amounts.get(resource)),
                    "status",
                    field,
                    resource)));
    return patch;
  }

  private static @Nullable String text(@Nullable Long amount) {
    return amount == null ? null : amount.toString();
  }
}
