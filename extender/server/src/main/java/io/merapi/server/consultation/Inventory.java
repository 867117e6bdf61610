package io.merapi.server.consultation;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.merapi.api.Metadata;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.Queue;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.translate.Pods;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The objects that a service is shown, and counts of the changes that may change its mind. The
 * engine's thread keeps it, and any may take a snapshot.
 */
final class Inventory {
  private final Map<String, HasMetadata> objects = new ConcurrentHashMap<>();
  private final Map<GroupRef, GroupSpec> groups = new ConcurrentHashMap<>();
  private final Map<String, Long> nodeChangedAt = new ConcurrentHashMap<>();
  private final Map<String, NodeSpec> nodes = new HashMap<>();
  private @Nullable Map<String, NodeSpec> frozenNodes;
  private long changes;
  private long nodeChanges;

  /**
   * How things stood at one time.
   *
   * @param nodes the same map for as long as no node changes, so that all answers share it
   */
  record Moment(long changes, long nodeChanges, Map<String, NodeSpec> nodes) {}

  /** The node whose room the pod takes up, or null. */
  static @Nullable String hostOf(@Nullable Pod pod) {
    return pod == null || TaskStatus.of(pod).hasEnded() ? null : Pods.nodeOf(pod);
  }

  /** A node's images change with each pull, which must not void the answers about it. */
  static NodeSpec essenceOf(NodeSpec node) {
    return new NodeSpec(node.name(), node.labels(), node.taints(), node.allocatable());
  }

  void observe(@Nullable HasMetadata before, @Nullable HasMetadata after) {
    HasMetadata object = Objects.requireNonNullElse(after, before);
    switch (object) {
      case Pod _ -> {
        String left = hostOf((Pod) before);
        String joined = hostOf((Pod) after);
        if (!Objects.equals(left, joined)) {
          Stream.of(left, joined).filter(Objects::nonNull).forEach(this::noteChangeOf);
        }
      }
      case Node _ -> {
        if (before != null && !Metadata.annotations(before).equals(Metadata.annotations(object))) {
          noteChangeOf(object.getMetadata().getName());
        }
      }
      case PodGroup _, Queue _, ResourceQuota _ -> {}
      default -> {
        return;
      }
    }
    objects.compute(object.getMetadata().getUid(), (_, _) -> after);
    changes++;
  }

  /** With no spec, removes the node. */
  void describeNode(String name, @Nullable NodeSpec spec) {
    NodeSpec essence = spec == null ? null : essenceOf(spec);
    NodeSpec old = essence == null ? nodes.remove(name) : nodes.put(name, essence);
    if (!Objects.equals(old, essence)) {
      frozenNodes = null;
      noteChangeOf(name);
    }
  }

  /** With no spec, removes the group. */
  void describeGroup(GroupRef group, @Nullable GroupSpec spec) {
    groups.compute(group, (_, _) -> spec);
  }

  boolean shareAQueue(GroupRef one, GroupRef other) {
    GroupSpec first = groups.get(one);
    GroupSpec second = groups.get(other);
    return first != null && second != null && first.queue().equals(second.queue());
  }

  Optional<PodGroup> findGroup(String uid) {
    return objects.get(uid) instanceof PodGroup group ? Optional.of(group) : Optional.empty();
  }

  Optional<Pod> findPod(String uid) {
    return objects.get(uid) instanceof Pod pod ? Optional.of(pod) : Optional.empty();
  }

  Moment now() {
    if (frozenNodes == null) {
      frozenNodes = Map.copyOf(nodes);
    }
    return new Moment(changes, nodeChanges, frozenNodes);
  }

  Snapshot snapshot(Predicate<Pod> isOurs) {
    return new Snapshot(
        List.copyOf(objects.values()), isOurs, Map.copyOf(groups), Map.copyOf(nodeChangedAt));
  }

  private void noteChangeOf(String node) {
    nodeChanges++;
    nodeChangedAt.compute(node, (_, _) -> nodes.containsKey(node) ? nodeChanges : null);
  }
}
