package io.merapi.engine.planner;

import io.merapi.engine.gang.Gang;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.state.State;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The gangs of each queue that have yet to start, by priority and age. */
final class Backlog {
  private record Entry(Gang gang, Queue queue, int priority, long createdAt, boolean isAdmitted) {}

  private static final Comparator<Entry> ORDER =
      Comparator.comparingInt(Entry::priority)
          .reversed()
          .thenComparingLong(Entry::createdAt)
          .thenComparing(entry -> entry.gang().ref().namespace())
          .thenComparing(entry -> entry.gang().ref().name());

  private final State state;
  private final Consumer<Gang> wake;
  private final Map<Gang, Entry> entries = new HashMap<>();
  private final Map<Queue, NavigableSet<Entry>> byQueue = new HashMap<>();
  private final Map<Queue, NavigableSet<Entry>> unadmitted = new HashMap<>();
  private final Map<Entry, Queue> watchedUnder = new HashMap<>();
  private final Set<Gang> overtaken = new HashSet<>();

  Backlog(State state, Consumer<Gang> wake) {
    this.state = state;
    this.wake = wake;
  }

  /** Call after any change to the gang. */
  void review(Gang gang, boolean isInLine) {
    GroupSpec spec = gang.spec();
    boolean waits =
        spec != null
            && spec.fault() == null
            && spec.terms().dismissal() == null
            && gang.live() == 0
            && !gang.shortfall().isEmpty()
            && isInLine
            && (gang.phase() != GroupPhase.PENDING || state.policy().refusalOf(spec) == null);
    Entry next = waits ? entryOf(gang) : null;
    Entry old = next == null ? entries.remove(gang) : entries.put(gang, next);
    if (next == null || next.isAdmitted()) {
      overtaken.remove(gang);
    }
    if (old != null && !old.equals(next)) {
      change(old, NavigableSet::remove);
      stopWatching(old);
    }
    if (next != null && !next.equals(old)) {
      change(next, NavigableSet::add);
    }
  }

  boolean includes(Gang gang) {
    return entries.containsKey(gang);
  }

  /** Whether its queue is FIFO, and another gang is ahead of it there. */
  boolean isHeldBack(Gang gang) {
    Entry entry = entries.get(gang);
    return entry != null && isFifo(entry.queue()) && !gang.equals(headOf(entry.queue()));
  }

  /**
   * Notes a gang that has no pods and is not admitted, but would be if it were passed over.
   *
   * @param limiting the queue whose limit it waits for, and so whose gangs could pass it
   */
  void watchForOvertaking(Gang gang, Queue limiting) {
    Entry entry = entries.get(gang);
    if (entry != null) {
      stopWatching(entry);
      watchedUnder.put(entry, limiting);
      unadmitted.computeIfAbsent(limiting, _ -> new TreeSet<>(ORDER)).add(entry);
    }
  }

  /** Call when a gang's minimum has been placed. */
  void noteStart(Gang gang) {
    Entry started = entryOf(gang);
    for (Queue queue : started.queue().lineage()) {
      NavigableSet<Entry> line = unadmitted.get(queue);
      Entry first = line == null ? null : line.first();
      // Priorities order the gangs of one queue only.
      if (first != null
          && (first.queue().equals(started.queue())
              ? ORDER.compare(first, started) < 0
              : first.createdAt() <= started.createdAt())) {
        stopWatching(first);
        overtaken.add(first.gang());
        wake.accept(first.gang());
      }
    }
  }

  private void stopWatching(Entry entry) {
    Queue limiting = watchedUnder.remove(entry);
    if (limiting != null) {
      unadmitted.computeIfPresent(
          limiting, (_, line) -> line.remove(entry) && line.isEmpty() ? null : line);
    }
  }

  boolean wasOvertaken(Gang gang) {
    return overtaken.contains(gang);
  }

  private Entry entryOf(Gang gang) {
    return new Entry(
        gang,
        Objects.requireNonNull(gang.queue()),
        state.policy().has(Policy.Feature.PRIORITY) ? gang.priority() : 0,
        Objects.requireNonNull(gang.spec()).createdAt(),
        gang.phase() != GroupPhase.PENDING);
  }

  private void change(Entry entry, BiConsumer<NavigableSet<Entry>, Entry> change) {
    Queue queue = entry.queue();
    Gang oldHead = headOf(queue);
    change.accept(byQueue.computeIfAbsent(queue, _ -> new TreeSet<>(ORDER)), entry);
    byQueue.remove(queue, Set.of());
    Gang newHead = headOf(queue);
    if (isFifo(queue) && !Objects.equals(oldHead, newHead)) {
      Stream.of(oldHead, newHead)
          .filter(head -> head != null && !head.equals(entry.gang()))
          .forEach(wake);
    }
  }

  private @Nullable Gang headOf(Queue queue) {
    NavigableSet<Entry> line = byQueue.get(queue);
    return line == null ? null : line.first().gang();
  }

  private static boolean isFifo(Queue queue) {
    return queue.conduct().ordering() == QueueSpec.Ordering.FIFO;
  }
}
