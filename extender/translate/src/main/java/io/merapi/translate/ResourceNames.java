package io.merapi.translate;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.merapi.engine.spec.Resources;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Bounds the resource names that pods and groups bring to the engine. Each lengthens its vectors
 * for good, so one object with thousands of made-up names would slow every decision to seconds.
 */
final class ResourceNames {
  /** Some must pass, as an autoscaler may be about to add the first node that has them. */
  static final int MOST_UNOFFERED = 32;

  private final Set<String> offered = new HashSet<>();
  private final Set<String> unoffered = new HashSet<>();
  private final Map<String, HasMetadata> refused = new LinkedHashMap<>();

  /** Notes what a node has. Returns the objects that are to be read again for it. */
  List<HasMetadata> offer(Set<String> names) {
    unoffered.removeAll(names);
    return offered.addAll(names) ? List.copyOf(refused.values()) : List.of();
  }

  /** Takes all of an object's new names, or else removes them from its amounts and names one. */
  Optional<String> admit(HasMetadata object, Map<String, Long> amounts) {
    forget(object);
    TreeSet<String> unknown = new TreeSet<>(amounts.keySet());
    unknown.removeIf(name -> offered.contains(name) || unoffered.contains(name));
    if (unoffered.size() + unknown.size() <= MOST_UNOFFERED) {
      unoffered.addAll(unknown);
      return Optional.empty();
    }
    refused.put(object.getMetadata().getUid(), object);
    return remove(unknown, amounts);
  }

  /** Removes from the amounts all that no node has, and names one. */
  Optional<String> keepOffered(Map<String, Long> amounts) {
    TreeSet<String> unknown = new TreeSet<>(amounts.keySet());
    unknown.removeAll(offered);
    return remove(unknown, amounts);
  }

  int countOffered() {
    return offered.size();
  }

  private static Optional<String> remove(Set<String> unknown, Map<String, Long> amounts) {
    unknown.forEach(amounts::remove);
    // An extended resource is the one that users want to hear about.
    return unknown.stream()
        .min(Comparator.comparing(name -> !Resources.isExtended(name)))
        .map(name -> "%s, which no node has".formatted(Marks.quote(name)));
  }

  void forget(HasMetadata object) {
    refused.remove(object.getMetadata().getUid());
  }
}
