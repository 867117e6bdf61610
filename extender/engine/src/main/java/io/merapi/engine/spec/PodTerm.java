package io.merapi.engine.spec;

import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A set of pods, counted for each value of one node label.
 *
 * @param namespaces where the pods are, or null for every namespace
 * @param labels a pure test of a pod's labels, equal to others that say the same
 */
public record PodTerm(
    @Nullable Set<String> namespaces, Predicate<Map<String, String>> labels, String topologyKey) {
  public boolean matches(PodSpec pod) {
    return (namespaces == null || namespaces.contains(pod.ref().namespace()))
        && labels.test(pod.labels());
  }
}
