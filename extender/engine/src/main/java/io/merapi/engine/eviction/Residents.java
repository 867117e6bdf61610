package io.merapi.engine.eviction;

import io.merapi.engine.cluster.SetMap;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.queue.Queue;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** The gangs that hold room in each queue, so that the lack of any victim is seen at a glance. */
public final class Residents {
  /** Twice the priority, and one less with surplus members, as equals may take those. */
  private record Entry(Queue queue, long footing) {}

  private final Map<Gang, Entry> entries = new HashMap<>();
  private final SetMap<Queue, Gang> byQueue = new SetMap<>();
  private final Map<Queue, NavigableMap<Long, Integer>> footings = new HashMap<>();

  /** Call after any change to the gang. */
  public void review(Gang gang) {
    Queue queue = gang.queue();
    Entry next =
        queue == null || gang.spec() == null || gang.live() == 0
            ? null
            : new Entry(
                queue, 2L * gang.priority() - (gang.live() > gang.minimum().total() ? 1 : 0));
    Entry old = next == null ? entries.remove(gang) : entries.put(gang, next);
    if (Objects.equals(old, next)) {
      return;
    }
    if (old != null) {
      byQueue.remove(old.queue(), gang);
      count(old, -1);
    }
    if (next != null) {
      byQueue.add(next.queue(), gang);
      count(next, 1);
    }
  }

  Set<Queue> queues() {
    return byQueue.keys();
  }

  Set<Gang> of(Queue queue) {
    return byQueue.get(queue);
  }

  /** Whether the queue has a gang of lower priority, or surplus members of this one. */
  boolean hasAnyBelow(Queue queue, long priority) {
    NavigableMap<Long, Integer> counts = footings.get(queue);
    return counts != null && counts.firstKey() < 2 * priority;
  }

  private void count(Entry entry, int change) {
    NavigableMap<Long, Integer> counts =
        footings.computeIfAbsent(entry.queue(), _ -> new TreeMap<>());
    counts.merge(
        entry.footing(), change, (count, added) -> count + added == 0 ? null : count + added);
    if (counts.isEmpty()) {
      footings.remove(entry.queue());
    }
  }
}
