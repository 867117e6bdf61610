package io.merapi.engine.eviction;

import io.merapi.engine.cluster.Pod;
import io.merapi.engine.spec.BudgetSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The PodDisruptionBudgets. The Eviction API enforces them, but only pod by pod, which is too late
 * for a gang.
 */
public final class Budgets {
  private final Map<String, Map<String, BudgetSpec>> byNamespace = new HashMap<>();

  /** Adds or changes a budget; with no spec, removes it. Returns whether that changed anything. */
  public boolean describe(String namespace, String name, @Nullable BudgetSpec spec) {
    Map<String, BudgetSpec> budgets = byNamespace.computeIfAbsent(namespace, _ -> new TreeMap<>());
    BudgetSpec old = spec == null ? budgets.remove(name) : budgets.put(name, spec);
    if (budgets.isEmpty()) {
      byNamespace.remove(namespace);
    }
    return !Objects.equals(old, spec);
  }

  List<BudgetSpec> covering(Pod pod) {
    Map<String, BudgetSpec> budgets = byNamespace.get(pod.spec().ref().namespace());
    return budgets == null
        ? List.of()
        : budgets.values().stream()
            .filter(budget -> budget.labels().test(pod.spec().labels()))
            .toList();
  }
}
