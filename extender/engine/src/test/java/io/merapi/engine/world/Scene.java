package io.merapi.engine.world;

import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.QueueSpec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A cluster at one moment, real or supposed. It keeps no totals: every figure is added up afresh.
 *
 * @param store where all but the pods are looked up
 * @param formerQueues the queue of each PodGroup that is gone, to which its pods stay charged
 */
public record Scene(Store store, Map<String, String> formerQueues, List<PodSpec> pods, long now) {
  public Scene without(Predicate<PodSpec> gone) {
    return new Scene(store, formerQueues, pods.stream().filter(gone.negate()).toList(), now);
  }

  /** With these pods added, each in place of any that has its uid. */
  public Scene with(Collection<PodSpec> changed) {
    Set<String> uids = new HashSet<>();
    changed.forEach(pod -> uids.add(pod.ref().uid()));
    List<PodSpec> all = new ArrayList<>(pods);
    all.removeIf(pod -> uids.contains(pod.ref().uid()));
    all.addAll(changed);
    return new Scene(store, formerQueues, all, now);
  }

  public @Nullable PodSpec pod(String uid) {
    return pods.stream().filter(pod -> pod.ref().uid().equals(uid)).findAny().orElse(null);
  }

  /** The pods that hold room. */
  public List<PodSpec> placed() {
    return pods.stream().filter(PodSpec::holdsRoom).toList();
  }

  public List<PodSpec> membersOf(GroupSpec group) {
    return pods.stream().filter(pod -> group.ref().name().equals(Store.groupOf(pod))).toList();
  }

  /** The members that hold room and are not about to give it up. */
  public List<PodSpec> running(GroupSpec group) {
    return membersOf(group).stream().filter(pod -> pod.holdsRoom() && !pod.terminating()).toList();
  }

  /** The members that count toward the minimum. */
  public List<PodSpec> standing(GroupSpec group) {
    return Rules.standing(group.ref().name(), pods);
  }

  /** The members that could be given a node. */
  public List<PodSpec> waiting(GroupSpec group) {
    return Partitions.completable(
        group,
        standing(group),
        membersOf(group).stream()
            .filter(pod -> pod.needsNode() && pod.membership().obstacle() == null)
            .toList());
  }

  /** Whether the API server shows the pod without a node, wherever this scene has it. */
  public boolean isUnbound(PodSpec pod) {
    return store.pods.get(pod.ref().uid()).needsNode();
  }

  public boolean isWhole(GroupSpec group) {
    return Rules.areEnough(group, standing(group));
  }

  public boolean isBroken(GroupSpec group) {
    return !isWhole(group) && !running(group).isEmpty();
  }

  /** Whether the group lacks its minimum, and has the pods to make it up. */
  public boolean waitsForItsMinimum(GroupSpec group) {
    return !isWhole(group) && Rules.areEnough(group, Rules.join(standing(group), waiting(group)));
  }

  public @Nullable GroupSpec groupOf(PodSpec pod) {
    return pod.membership() == null ? null : store.groups.get(Store.groupOf(pod));
  }

  public @Nullable String queueOf(PodSpec pod) {
    GroupSpec group = groupOf(pod);
    if (group != null) {
      return group.queue();
    }
    return pod.membership() == null ? null : formerQueues.get(Store.groupOf(pod));
  }

  /** The queue and then its ancestors, up to the root. */
  public List<String> lineage(String queue) {
    List<String> lineage = new ArrayList<>();
    for (String each = queue; !each.equals(QueueSpec.ROOT); each = parentOf(each)) {
      lineage.add(each);
    }
    lineage.add(QueueSpec.ROOT);
    return lineage;
  }

  /** Those of them that exist. */
  public Stream<QueueSpec> specsAbove(String queue) {
    return lineage(queue).stream().filter(store.queues::containsKey).map(store.queues::get);
  }

  public String parentOf(String queue) {
    return isAdrift(queue) || namedParent(queue) == null ? QueueSpec.ROOT : namedParent(queue);
  }

  public List<String> childrenOf(String queue) {
    return store.queues.keySet().stream()
        .filter(each -> !each.equals(QueueSpec.ROOT) && parentOf(each).equals(queue))
        .toList();
  }

  /** Whether the queue names a parent that does not exist, or is its own ancestor. */
  public boolean isAdrift(String queue) {
    String above = namedParent(queue);
    if (above != null && !store.queues.containsKey(above)) {
      return true;
    }
    for (int steps = 0; above != null && steps < store.queues.size(); steps++) {
      if (above.equals(queue)) {
        return true;
      }
      above = namedParent(above);
    }
    return false;
  }

  /** The pods that hold room and are charged to the queue or to one below it. */
  public List<PodSpec> chargedTo(String queue) {
    return pods.stream()
        .filter(
            pod -> pod.holdsRoom() && queueOf(pod) != null && lineage(queueOf(pod)).contains(queue))
        .toList();
  }

  public long held(String queue, String resource) {
    return Rules.total(chargedTo(queue), resource);
  }

  public long size(String resource) {
    return store.nodes.values().stream()
        .mapToLong(node -> Rules.amount(node.allocatable(), resource))
        .sum();
  }

  /** What the nodes have left. One that is over-committed has nothing, and takes from no other. */
  public long free(String resource) {
    return store.nodes.values().stream()
        .mapToLong(node ->
            Rules.amount(node.allocatable(), resource)
                - Rules.total(Rules.on(node, placed()), resource))
        .filter(left -> left > 0)
        .sum();
  }

  private @Nullable String namedParent(String queue) {
    QueueSpec spec = store.queues.get(queue);
    return spec == null || queue.equals(QueueSpec.ROOT) || QueueSpec.ROOT.equals(spec.parent())
        ? null
        : spec.parent();
  }
}
