package io.merapi.engine.spec;

import java.util.Map;
import java.util.function.Predicate;

/**
 * A PodDisruptionBudget.
 *
 * @param labels a pure test of the labels of the pods in its namespace, equal to others that say
 *     the same
 * @param allowed how many more of its running pods may be evicted now
 */
public record BudgetSpec(
    String namespace, String name, Predicate<Map<String, String>> labels, int allowed) {}
