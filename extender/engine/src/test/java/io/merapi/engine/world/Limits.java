package io.merapi.engine.world;

import io.merapi.engine.spec.NodeGroups;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.spec.Resources;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The limits of the queue tree once more, as the manual gives them. */
public final class Limits {
  private Limits() {}

  /** Which capability or node-group rule these placed pods of one queue would break, or null. */
  public static @Nullable String breach(Scene scene, String queue, List<PodSpec> added) {
    for (PodSpec pod : added) {
      if (!mayUse(scene, queue, groupOfNode(scene, pod))) {
        return "the affinity of queue %s bars node %s".formatted(queue, pod.node());
      }
    }
    for (QueueSpec above : scene.specsAbove(queue).toList()) {
      if (exceed(above.capability(), scene.chargedTo(above.name()), added)) {
        return "the capability of queue " + above.name();
      }
      for (Map.Entry<String, Resources> limit : above.nodeGroups().limits().entrySet()) {
        if (exceed(
            limit.getValue(),
            within(scene, limit.getKey(), scene.chargedTo(above.name())),
            within(scene, limit.getKey(), added))) {
          return "the limit of queue %s in node group %s".formatted(above.name(), limit.getKey());
        }
      }
    }
    return null;
  }

  /** Whether the capabilities alone allow these pods, wherever they go. */
  public static boolean areWithinCapabilities(Scene scene, String queue, List<PodSpec> added) {
    return scene
        .specsAbove(queue)
        .noneMatch(above -> exceed(above.capability(), scene.chargedTo(above.name()), added));
  }

  /** The least capability of the queue and its ancestors. */
  public static long ceiling(Scene scene, String queue, String resource) {
    return scene
        .specsAbove(queue)
        .mapToLong(above -> limit(above.capability(), resource))
        .min()
        .orElse(Long.MAX_VALUE);
  }

  static long limit(Resources limits, String resource) {
    return limits.amounts().getOrDefault(resource, Long.MAX_VALUE);
  }

  private static boolean exceed(Resources limits, List<PodSpec> held, List<PodSpec> added) {
    return Rules.requested(added).stream()
        .anyMatch(name -> Rules.total(held, name) + Rules.total(added, name) > limit(limits, name));
  }

  private static boolean mayUse(Scene scene, String queue, @Nullable String nodeGroup) {
    Policy policy = scene.store().policy;
    NodeGroups affinity =
        scene
            .specsAbove(queue)
            .map(QueueSpec::nodeGroups)
            .filter(NodeGroups::hasAffinity)
            .findFirst()
            .orElse(NodeGroups.NONE);
    boolean isChoosy = !affinity.required().isEmpty() || !affinity.preferred().isEmpty();
    if (nodeGroup == null) {
      return !isChoosy && !policy.has(Policy.Feature.NODE_GROUPS_STRICT);
    } else if (!affinity.hasAffinity()) {
      return !policy.has(Policy.Feature.NODE_GROUPS_EXCLUSIVE);
    }
    return !affinity.forbidden().contains(nodeGroup)
        && (!isChoosy
            || Stream.of(affinity.required(), affinity.preferred(), affinity.avoided())
                .anyMatch(listed -> listed.contains(nodeGroup)));
  }

  private static List<PodSpec> within(Scene scene, String nodeGroup, List<PodSpec> pods) {
    return pods.stream().filter(pod -> nodeGroup.equals(groupOfNode(scene, pod))).toList();
  }

  private static @Nullable String groupOfNode(Scene scene, PodSpec pod) {
    NodeSpec node = scene.store().nodes.get(pod.node());
    return node == null ? null : node.labels().get(NodeGroups.LABEL);
  }
}
