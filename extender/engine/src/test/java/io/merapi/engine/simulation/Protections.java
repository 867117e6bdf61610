package io.merapi.engine.simulation;

import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.GroupTerms;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.world.Budgets;
import io.merapi.engine.world.Guarantees;
import io.merapi.engine.world.Rules;
import io.merapi.engine.world.Scene;
import java.util.List;
import java.util.Objects;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** What shields pods from eviction, as the manual gives it. */
final class Protections {
  private Protections() {}

  /** What forbids anyone to evict these pods together, or null. */
  static @Nullable String of(Scene scene, List<PodSpec> victims) {
    for (PodSpec pod : victims) {
      GroupSpec group = scene.groupOf(pod);
      if (pod.membership() == null
          || !pod.membership().disruption().preemptable()
          || (group != null && !group.terms().preemptable())) {
        return pod.ref().uid() + " is never to be evicted";
      } else if (scene.now() < pod.times().startedAt() + pod.membership().disruption().cooldown()) {
        return pod.ref().uid() + " is cooling down";
      } else if (group != null && !isWithinJobBudget(scene, group, victims)) {
        return "the job budget of " + group.ref().name();
      }
    }
    return scene.store().budgets.values().stream()
        .filter(budget ->
            victims.stream()
                    .filter(pod -> Budgets.counts(budget, scene.store().pods.get(pod.ref().uid())))
                    .count()
                > budget.allowed())
        .map(budget -> "the budget " + budget.name())
        .findFirst()
        .orElse(null);
  }

  /**
   * What forbids this gang, of all gangs, to evict these pods together, or null.
   *
   * @param counts whether a pod is protected by a guarantee of a resource
   */
  static @Nullable String from(
      GroupSpec claimant, Scene scene, List<PodSpec> victims, BiPredicate<PodSpec, String> counts) {
    if (!claimant.terms().mayEvictOthers()) {
      return "the claimant never preempts";
    }
    Scene after = scene.without(pod -> pod.terminating() || victims.contains(pod));
    for (PodSpec pod : victims) {
      String queue = Objects.requireNonNullElse(scene.queueOf(pod), QueueSpec.ROOT);
      boolean isOwn = queue.equals(claimant.queue());
      if (!scene.store().policy.has(isOwn ? Policy.Feature.PREEMPT : Policy.Feature.RECLAIM)) {
        return "the action is not configured";
      } else if (isOwn && !scene.store().queues.get(queue).conduct().preemptsWithin()) {
        return "queue %s does not preempt within itself".formatted(queue);
      }
      if (!isOwn && !isReclaimable(scene, queue)) {
        return "queue %s is not reclaimable".formatted(queue);
      }
      for (String above : apart(scene, queue, claimant.queue())) {
        if (!isReclaimable(scene, above)) {
          return "queue %s is not reclaimable".formatted(above);
        }
        for (String resource : Rules.requested(List.of(pod))) {
          if (after.held(above, resource) < new Guarantees(scene, resource).of(above)
              && counts.test(pod, resource)) {
            return "the guarantee of %s to queue %s".formatted(resource, above);
          }
        }
      }
    }
    return null;
  }

  /** The queue and those of its ancestors that the other queue is not in, from the bottom up. */
  static List<String> apart(Scene scene, String queue, String other) {
    return scene.lineage(queue).stream()
        .filter(above -> !scene.lineage(other).contains(above))
        .toList();
  }

  static boolean hasPodThatNeverPreempts(Scene scene, GroupSpec group) {
    return scene.waiting(group).stream()
        .anyMatch(pod -> !pod.membership().disruption().mayEvictOthers());
  }

  private static boolean isReclaimable(Scene scene, String queue) {
    QueueSpec spec = scene.store().queues.get(queue);
    return spec == null || spec.conduct().reclaimable();
  }

  private static boolean isWithinJobBudget(Scene scene, GroupSpec group, List<PodSpec> victims) {
    GroupTerms terms = group.terms();
    int size = (int) scene.membersOf(group).stream().filter(pod -> !pod.hasEnded()).count();
    long left = scene.running(group).stream().filter(pod -> !victims.contains(pod)).count();
    return (terms.minAvailable() == null || left >= terms.minAvailable().of(size))
        && (terms.maxUnavailable() == null
            || scene.running(group).size() - left <= terms.maxUnavailable().of(size));
  }
}
