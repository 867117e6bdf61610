package io.merapi.engine.simulation;

import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.world.BruteForce;
import io.merapi.engine.world.Rules;
import io.merapi.engine.world.Scene;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What a waiting gang can hope for. */
final class Prospects {
  /** How long after its grace period a terminating pod still counts as gone. */
  static final long PATIENCE = 30_000;

  private Prospects() {}

  /** Whether its queue exists, and is open like all above it. */
  static boolean isSetUp(Scene scene, GroupSpec group) {
    return scene.store().queues.containsKey(group.queue())
        && scene.specsAbove(group.queue()).allMatch(queue -> queue.obstacle() == null);
  }

  /** Whether the engine must find a placement for it, if brute force does. */
  static boolean isOwedASearch(Scene scene, GroupSpec group) {
    return isSetUp(scene, group)
        && group.minResources().amounts().isEmpty()
        && BruteForce.isEngineComplete(scene.waiting(group));
  }

  static boolean isAboutToGo(PodSpec pod, long now) {
    return pod.holdsRoom() && pod.terminating() && now < pod.times().goneBy() + PATIENCE;
  }

  /** The cluster once all has ended that a gang may wait for. It waits for none on a lost node. */
  static Scene atBest(Scene scene, GroupSpec group) {
    return scene.without(pod ->
        pod.holdsRoom()
            && scene.store().nodes.containsKey(pod.node())
            && (pod.terminating()
                || (pod.membership() == null
                    ? pod.times().activeDeadline() != null
                    : !group.equals(scene.groupOf(pod)))));
  }

  /** Whether its waiting members surely lack the rights of a minimum. */
  static boolean wantsOnlySurplus(Scene scene, GroupSpec group) {
    return scene.isWhole(group)
        && !scene.running(group).isEmpty()
        && group.minResources().amounts().isEmpty();
  }

  /**
   * Whether it would not fit even if it had the cluster to itself. Pods on a lost node can help it
   * while they last, as they use up their queues' guarantees and no room.
   */
  static boolean isHopeless(Scene scene, GroupSpec group) {
    List<PodSpec> own = scene.running(group);
    Predicate<PodSpec> isAnothers = pod -> pod.holdsRoom() && !own.contains(pod);
    return Stream.of(isAnothers, isAnothers.and(pod -> scene.store().nodes.containsKey(pod.node())))
        .allMatch(gone -> new BruteForce(scene.without(gone), group).find().isEmpty());
  }

  /** The gangs that it must not pass, if its queue is FIFO. */
  static List<GroupSpec> aheadInFifo(Scene scene, GroupSpec group) {
    QueueSpec queue = scene.store().queues.get(group.queue());
    if (queue == null || queue.conduct().ordering() != QueueSpec.Ordering.FIFO) {
      return List.of();
    }
    boolean byPriority = scene.store().policy.has(Policy.Feature.PRIORITY);
    Comparator<GroupSpec> order =
        Comparator.comparingInt((GroupSpec each) -> byPriority ? -each.priority() : 0)
            .thenComparingLong(GroupSpec::createdAt);
    return scene.store().groups.values().stream()
        .filter(other -> other.queue().equals(group.queue()) && order.compare(other, group) < 0)
        .filter(other -> !scene.isWhole(other))
        .toList();
  }

  /** Surplus members, and all where pods need their peers, are planned before being nominated. */
  static boolean hasUnseenPlans(Scene scene) {
    boolean isInOrder = scene.pods().stream().anyMatch(Rules::needsOtherPods);
    return scene.store().groups.values().stream()
        .filter(group -> isInOrder || !scene.waiting(group).isEmpty())
        .flatMap(group -> scene.running(group).stream())
        .anyMatch(scene::isUnbound);
  }

  /** Whether taking pods away can only help it. */
  static boolean onlyNeedsRoom(Scene scene, GroupSpec group) {
    return scene.waiting(group).stream().noneMatch(Rules::needsOtherPods);
  }
}
