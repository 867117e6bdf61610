package io.merapi.translate;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetStatus;
import io.merapi.api.Selector;
import io.merapi.engine.spec.BudgetSpec;

/** Describes a PodDisruptionBudget to the engine. */
final class Budgets {
  private Budgets() {}

  static BudgetSpec describe(PodDisruptionBudget budget) {
    return new BudgetSpec(
        budget.getMetadata().getNamespace(),
        budget.getMetadata().getName(),
        Selector.of(budget.getSpec() == null ? null : budget.getSpec().getSelector()),
        allowedBy(budget));
  }

  /** The Eviction API refuses everything until the status has caught up with the spec. */
  private static int allowedBy(PodDisruptionBudget budget) {
    PodDisruptionBudgetStatus status = budget.getStatus();
    if (status == null
        || requireNonNullElse(status.getObservedGeneration(), 0L)
            < requireNonNullElse(budget.getMetadata().getGeneration(), 0L)) {
      return 0;
    }
    return Math.max(0, requireNonNullElse(status.getDisruptionsAllowed(), 0));
  }
}
