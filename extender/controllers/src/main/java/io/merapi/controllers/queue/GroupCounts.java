package io.merapi.controllers.queue;

import static java.util.Objects.requireNonNullElse;

import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.PodGroupStatus.Phase;
import io.merapi.api.scheduling.QueueStatus;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How many PodGroups of each queue are in each phase. One with no phase yet is Pending. */
final class GroupCounts {
  private final Map<String, Map<Phase, Integer>> counts = new HashMap<>();

  /** Takes a change as a watch gives it, and returns the queues whose counts it alters. */
  synchronized Set<String> change(@Nullable PodGroup before, @Nullable PodGroup after) {
    if (before != null
        && after != null
        && before.getSpec().queue().equals(after.getSpec().queue())
        && phaseOf(before) == phaseOf(after)) {
      return Set.of();
    }
    Set<String> altered = new HashSet<>();
    if (before != null) {
      altered.add(add(before, -1));
    }
    if (after != null) {
      altered.add(add(after, 1));
    }
    return altered;
  }

  synchronized boolean hasGroups(String queue) {
    return counts.containsKey(queue);
  }

  /** The same status, with the queue's present counts. */
  synchronized QueueStatus fillIn(String queue, QueueStatus status) {
    Map<Phase, Integer> phases = counts.getOrDefault(queue, Map.of());
    return new QueueStatus(
        status.state(),
        status.allocated(),
        phases.getOrDefault(Phase.PENDING, 0),
        phases.getOrDefault(Phase.INQUEUE, 0),
        phases.getOrDefault(Phase.RUNNING, 0),
        phases.getOrDefault(Phase.UNKNOWN, 0),
        phases.getOrDefault(Phase.COMPLETED, 0),
        status.reservation());
  }

  private String add(PodGroup group, int step) {
    String queue = group.getSpec().queue();
    Map<Phase, Integer> phases = counts.computeIfAbsent(queue, _ -> new EnumMap<>(Phase.class));
    if (phases.merge(phaseOf(group), step, Integer::sum) == 0) {
      phases.remove(phaseOf(group));
    }
    if (phases.isEmpty()) {
      counts.remove(queue);
    }
    return queue;
  }

  private static Phase phaseOf(PodGroup group) {
    return requireNonNullElse(group.getStatus().phase(), Phase.PENDING);
  }
}
