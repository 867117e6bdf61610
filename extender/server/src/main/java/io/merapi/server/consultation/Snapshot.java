package io.merapi.server.consultation;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.merapi.api.PodGroupNames;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.Queue;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.GroupSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The cluster as one session shows it. */
final class Snapshot {
  private final Map<String, Pod> pods = new HashMap<>();
  private final Map<String, List<Pod>> residents = new HashMap<>();
  private final Map<GroupRef, List<Pod>> members = new HashMap<>();
  private final Map<String, Node> nodes = new TreeMap<>();
  private final Map<GroupRef, PodGroup> groups = new HashMap<>();
  private final Map<String, Queue> queues = new TreeMap<>();
  private final List<ResourceQuota> quotas = new ArrayList<>();
  private final Map<GroupRef, GroupSpec> groupSpecs;
  private final Map<String, Long> nodeChangedAt;

  Snapshot(
      List<HasMetadata> objects,
      Predicate<Pod> isOurs,
      Map<GroupRef, GroupSpec> groupSpecs,
      Map<String, Long> nodeChangedAt) {
    this.groupSpecs = groupSpecs;
    this.nodeChangedAt = nodeChangedAt;
    for (HasMetadata object : objects) {
      switch (object) {
        case Pod pod -> add(pod, isOurs.test(pod));
        case Node node -> nodes.put(node.getMetadata().getName(), node);
        case PodGroup group -> groups.put(refOf(group), group);
        case Queue queue -> queues.put(queue.getMetadata().getName(), queue);
        default -> quotas.add((ResourceQuota) object);
      }
    }
  }

  static GroupRef refOf(PodGroup group) {
    return new GroupRef(group.getMetadata().getNamespace(), group.getMetadata().getName());
  }

  static GroupRef groupOf(Pod pod) {
    return new GroupRef(pod.getMetadata().getNamespace(), PodGroupNames.of(pod));
  }

  @Nullable Pod pod(String uid) {
    return pods.get(uid);
  }

  /** In the order of their names. */
  Map<String, Node> nodes() {
    return nodes;
  }

  Map<GroupRef, PodGroup> groups() {
    return groups;
  }

  Map<String, Queue> queues() {
    return queues;
  }

  List<ResourceQuota> quotas() {
    return quotas;
  }

  List<Pod> residentsOf(String node) {
    return residents.getOrDefault(node, List.of());
  }

  List<Pod> membersOf(GroupRef group) {
    return members.getOrDefault(group, List.of());
  }

  /** Null until the translator has described it. */
  @Nullable GroupSpec specOf(GroupRef group) {
    return groupSpecs.get(group);
  }

  boolean hasChangedSince(String node, Inventory.Moment moment) {
    return nodeChangedAt.getOrDefault(node, 0L) > moment.nodeChanges();
  }

  private void add(Pod pod, boolean isOurs) {
    pods.put(pod.getMetadata().getUid(), pod);
    String host = Inventory.hostOf(pod);
    if (host != null) {
      residents.computeIfAbsent(host, _ -> new ArrayList<>()).add(pod);
    }
    if (isOurs) {
      members.computeIfAbsent(groupOf(pod), _ -> new ArrayList<>()).add(pod);
    }
  }
}
