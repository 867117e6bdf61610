package io.merapi.engine.queue;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.ResourceIndex;
import io.merapi.engine.spec.NodeGroups;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.Resources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which node groups one queue may use, and how much of each. */
public final class NodeGroupRules {
  private record Limit(Queue owner, int resource, long amount) {}

  private final ResourceIndex resources;
  private final NodeGroups affinity;
  private final boolean keepsOffGroups;
  private final boolean needsGroup;
  private final Map<String, List<Limit>> limits = new HashMap<>();

  NodeGroupRules(List<Queue> lineage, Policy policy, ResourceIndex resources) {
    this.resources = resources;
    NodeGroups nearest = NodeGroups.NONE;
    for (Queue queue : lineage) {
      NodeGroups own = queue.spec() == null ? NodeGroups.NONE : queue.spec().nodeGroups();
      nearest = nearest.hasAffinity() ? nearest : own;
      own.limits().forEach((group, amounts) -> addLimits(queue, group, amounts));
    }
    affinity = nearest;
    keepsOffGroups = policy.has(Policy.Feature.NODE_GROUPS_EXCLUSIVE) && !affinity.hasAffinity();
    needsGroup = policy.has(Policy.Feature.NODE_GROUPS_STRICT) || seeksGroups();
  }

  /** The queue's own, or else that of its nearest ancestor that has one. */
  public NodeGroups affinity() {
    return affinity;
  }

  /** Whether some node group could not take all of these further amounts for the limits on it. */
  public boolean hasALimitBelow(Amounts demand) {
    return limits.entrySet().stream()
        .anyMatch(group ->
            group.getValue().stream()
                .anyMatch(limit ->
                    demand.get(limit.resource()) > 0
                        && demand.get(limit.resource())
                            > limit.amount()
                                - limit
                                    .owner()
                                    .allocated()
                                    .heldIn(group.getKey(), limit.resource())));
  }

  public boolean hasLimits() {
    return !limits.isEmpty();
  }

  /** Null where the queue may use the node, or else words that can follow "3 nodes with". */
  public @Nullable String objection(Node node) {
    if (!needsGroup && !keepsOffGroups && !affinity.hasAffinity()) {
      return null;
    }
    String group = node.group();
    if (group == null) {
      return needsGroup ? "no label " + NodeGroups.LABEL : null;
    }
    return allows(group) ? null : "a node group that the queue's affinity does not allow";
  }

  public boolean allows(String group) {
    boolean isListed =
        affinity.required().contains(group)
            || affinity.preferred().contains(group)
            || affinity.avoided().contains(group);
    return !keepsOffGroups && !affinity.forbidden().contains(group) && (isListed || !seeksGroups());
  }

  /**
   * Null if one more such pod is within every limit for the node's group, or else the same words.
   */
  public @Nullable String overrun(Amounts request, Node node) {
    String group = limits.isEmpty() ? null : node.group();
    if (group == null) {
      return null;
    }
    for (Limit limit : limits.getOrDefault(group, List.of())) {
      long needed = request.get(limit.resource());
      if (needed > 0
          && needed > limit.amount() - limit.owner().allocated().heldIn(group, limit.resource())) {
        return "queue %s at its limit of %s %s in node group %s"
            .formatted(
                limit.owner().name(),
                resources.format(limit.resource(), limit.amount()),
                resources.nameOf(limit.resource()),
                group);
      }
    }
    return null;
  }

  private boolean seeksGroups() {
    return !affinity.required().isEmpty() || !affinity.preferred().isEmpty();
  }

  private void addLimits(Queue owner, String group, Resources amounts) {
    amounts
        .amounts()
        .forEach((name, amount) ->
            limits
                .computeIfAbsent(group, _ -> new ArrayList<>())
                .add(new Limit(owner, resources.positionOf(name), Math.max(0, amount))));
  }
}
