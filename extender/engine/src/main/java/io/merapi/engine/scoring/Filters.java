package io.merapi.engine.scoring;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.NodeFilter;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.ResourceIndex;
import io.merapi.engine.spec.Extension;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Policy;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The fit rules of third parties' policies, and {@code proportional}. */
public final class Filters implements NodeFilter {
  /** What must stay free for each idle unit of a device. */
  private record Proportion(int device, Amounts each) {}

  private final ResourceIndex resources;
  private final List<Extension> extensions;
  private final List<Proportion> proportions;

  public Filters(ResourceIndex resources, Policy policy) {
    this.resources = resources;
    extensions = policy.extensions();
    proportions =
        policy.nodeChoice().proportions().entrySet().stream()
            .sorted(Map.Entry.comparingByKey())
            .map(it ->
                new Proportion(
                    resources.positionOf(it.getKey()), resources.amountsOf(it.getValue())))
            .toList();
  }

  /** Null for a pod that has no PodGroup. */
  static Extension.@Nullable Task taskOf(Pod pod) {
    GroupSpec group = pod.tenant() instanceof Gang gang ? gang.spec() : null;
    PodSpec.Membership membership = pod.spec().membership();
    return group == null || membership == null
        ? null
        : new Extension.Task(group, membership.role(), pod.shape().spec().request());
  }

  @Override
  public @Nullable String objection(Pod pod, Node node) {
    Extension.Task task = extensions.isEmpty() ? null : taskOf(pod);
    if (task == null) {
      return null;
    }
    for (Extension extension : extensions) {
      String objection = extension.objection(task, Inventory.specOf(node));
      if (objection != null) {
        return objection;
      }
    }
    return null;
  }

  @Override
  public boolean tellsGangsApart() {
    return !extensions.isEmpty();
  }

  @Override
  public @Nullable String imbalance(Pod pod, Node node) {
    if (proportions.isEmpty() || isEasedBy(pod)) {
      return null;
    }
    for (Proportion proportion : proportions) {
      double idle = node.free(proportion.device());
      for (int resource = 0; idle > 0 && resource < proportion.each().size(); resource++) {
        double kept = idle * proportion.each().get(resource);
        if (kept > 0 && node.free(resource) - pod.request().get(resource) < kept) {
          return "%s that is kept for idle %s"
              .formatted(resources.nameOf(resource), resources.nameOf(proportion.device()));
        }
      }
    }
    return null;
  }

  @Override
  public boolean isEasedBy(Pod pod) {
    return proportions.stream().anyMatch(proportion -> pod.request().get(proportion.device()) > 0);
  }
}
