package io.merapi.engine.world;

import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.BudgetSpec;
import io.merapi.engine.spec.PodSpec;
import java.util.Map;
import java.util.TreeMap;

/** Stands in for the disruption controller, which keeps each budget's figure up to date. */
public final class Budgets {
  private record Terms(HasLabels labels, int minAvailable) {}

  private final World world;
  private final Map<String, Terms> terms = new TreeMap<>();

  Budgets(World world) {
    this.world = world;
  }

  /** Puts a PodDisruptionBudget whose figure follows its pods, and which evictions must obey. */
  public void keepAvailable(String name, String podLabels, int minAvailable) {
    terms.put(name, new Terms(HasLabels.of(podLabels), minAvailable));
    update();
  }

  public void remove(String name) {
    terms.remove(name);
    world.apply(new Event.RemoveBudget(PodDraft.NAMESPACE, name));
  }

  /** Whether the budget counts this pod as available. */
  public static boolean counts(BudgetSpec budget, PodSpec pod) {
    return pod.phase() == PodSpec.Phase.RUNNING
        && !pod.terminating()
        && budget.namespace().equals(pod.ref().namespace())
        && budget.labels().test(pod.labels());
  }

  /** Whether the Eviction API would let this one pod go now. */
  boolean allow(PodSpec pod) {
    return terms.keySet().stream()
        .map(world.store().budgets::get)
        .noneMatch(budget -> counts(budget, pod) && budget.allowed() == 0);
  }

  void update() {
    terms.forEach((name, each) -> {
      BudgetSpec selection = new BudgetSpec(PodDraft.NAMESPACE, name, each.labels(), 0);
      int available =
          (int) world.store().pods.values().stream().filter(pod -> counts(selection, pod)).count();
      BudgetSpec budget =
          new BudgetSpec(
              PodDraft.NAMESPACE,
              name,
              each.labels(),
              Math.max(0, available - each.minAvailable()));
      if (!budget.equals(world.store().budgets.get(name))) {
        world.apply(new Event.PutBudget(budget));
      }
    });
  }
}
