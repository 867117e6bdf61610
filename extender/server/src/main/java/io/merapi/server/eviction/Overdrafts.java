package io.merapi.server.eviction;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetStatus;
import io.fabric8.kubernetes.client.readiness.Readiness;
import io.merapi.api.Metadata;
import io.merapi.api.Selector;
import io.merapi.kube.Watch;
import io.merapi.translate.Pods;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Counts an order's pods against a budget. A dry run spends nothing, so a budget that allows one
 * eviction passes the dry run of every member of a gang, and would then stop after the first.
 */
final class Overdrafts {
  private Overdrafts() {}

  /** Refuses the first of the pods that the budget does not cover. */
  static Optional<Refusal> find(PodDisruptionBudget budget, List<Pod> pods) {
    Selector selector = Selector.of(budget.getSpec().getSelector());
    List<Pod> charged =
        pods.stream()
            .filter(pod -> selector.test(Metadata.labels(pod)) && isCharged(pod, budget))
            .toList();
    int allowed =
        Math.max(0, Objects.requireNonNullElse(statusOf(budget).getDisruptionsAllowed(), 0));
    if (charged.size() <= allowed) {
      return Optional.empty();
    }
    return Optional.of(
        new Refusal(
            Pods.refOf(charged.get(allowed)),
            Refusal.Kind.FIRM,
            "PodDisruptionBudget %s allows %d of the %d evictions needed"
                .formatted(Watch.key(budget), allowed, charged.size())));
  }

  /**
   * The API server lets a pod that is not ready go for free, where the budget is met without it.
   */
  private static boolean isCharged(Pod pod, PodDisruptionBudget budget) {
    if (pod.getStatus() == null || "Pending".equals(pod.getStatus().getPhase())) {
      return false;
    }
    PodDisruptionBudgetStatus status = statusOf(budget);
    int desired = Objects.requireNonNullElse(status.getDesiredHealthy(), 0);
    boolean isMet =
        desired > 0 && Objects.requireNonNullElse(status.getCurrentHealthy(), 0) >= desired;
    return Readiness.isPodReady(pod)
        || !(isMet || "AlwaysAllow".equals(budget.getSpec().getUnhealthyPodEvictionPolicy()));
  }

  private static PodDisruptionBudgetStatus statusOf(PodDisruptionBudget budget) {
    return Objects.requireNonNullElseGet(budget.getStatus(), PodDisruptionBudgetStatus::new);
  }
}
