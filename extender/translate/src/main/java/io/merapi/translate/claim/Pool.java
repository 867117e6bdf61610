package io.merapi.translate.claim;

import io.merapi.engine.spec.DeviceSpec;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The slices of one pool, and those of them that count. */
final class Pool {
  private final Map<String, Slice> byName = new TreeMap<>();
  private List<Slice> current = List.of();

  void describe(String name, @Nullable Slice slice) {
    byName.compute(name, (_, _) -> slice);
  }

  boolean isEmpty() {
    return byName.isEmpty();
  }

  List<Slice> current() {
    return current;
  }

  /**
   * Takes the newest generation that is complete. A driver rewrites its slices one by one, so the
   * last complete one stays until the next is. Failing both, kube-scheduler uses what there is.
   */
  void settle() {
    TreeMap<Long, List<Slice>> generations =
        byName.values().stream()
            .collect(Collectors.groupingBy(Slice::generation, TreeMap::new, Collectors.toList()));
    if (generations.isEmpty()) {
      current = List.of();
      return;
    }
    boolean isBeingReplaced =
        isComplete(current) && current.getFirst().generation() < generations.lastKey();
    current =
        generations.reversed().values().stream()
            .filter(Pool::isComplete)
            .findFirst()
            .orElse(isBeingReplaced ? current : generations.lastEntry().getValue());
  }

  /** A device that is listed twice, for which kube-scheduler refuses the whole pool. */
  Optional<String> findDuplicate() {
    Set<String> seen = new HashSet<>();
    return current.stream()
        .flatMap(slice -> slice.offers().stream())
        .flatMap(offer -> offer.devices().stream())
        .map(DeviceSpec::id)
        .filter(id -> !seen.add(id))
        .findFirst();
  }

  private static boolean isComplete(List<Slice> slices) {
    return !slices.isEmpty() && slices.size() >= slices.getFirst().poolSize();
  }
}
