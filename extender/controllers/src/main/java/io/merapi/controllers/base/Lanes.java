package io.merapi.controllers.base;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.function.Consumer;

/**
 * Bounds how many workers the keys of one lane can hold, so that slow ones leave the rest for
 * others.
 */
public final class Lanes<K> {
  private final int width;
  private final Consumer<K> wake;
  private final Map<Object, Integer> running = new HashMap<>();
  private final Map<Object, SequencedSet<K>> waiting = new HashMap<>();

  /** The lane of each key that waits, or has been woken and has yet to come. */
  private final Map<K, Object> expected = new HashMap<>();

  public Lanes(int width, Consumer<K> wake) {
    this.width = width;
    this.wake = wake;
  }

  /** Does the work now, or else wakes the key in its turn. */
  public void run(Object lane, K key, Runnable work) {
    leaveAnother(lane, key).ifPresent(wake);
    if (enter(lane, key)) {
      try {
        work.run();
      } finally {
        leave(lane).ifPresent(wake);
      }
    }
  }

  /** A key that has changed lanes may have used up a turn in the old one, so it passes that on. */
  private synchronized Optional<K> leaveAnother(Object lane, K key) {
    Object old = expected.remove(key);
    if (old == null || old.equals(lane)) {
      return Optional.empty();
    }
    stopWaiting(old, key);
    return isFull(old) ? Optional.empty() : nextIn(old);
  }

  private boolean isFull(Object lane) {
    return running.getOrDefault(lane, 0) >= width;
  }

  private synchronized boolean enter(Object lane, K key) {
    if (isFull(lane)) {
      expected.put(key, lane);
      waiting.computeIfAbsent(lane, _ -> new LinkedHashSet<>()).add(key);
      return false;
    }
    running.merge(lane, 1, Integer::sum);
    stopWaiting(lane, key);
    return true;
  }

  private synchronized Optional<K> leave(Object lane) {
    running.computeIfPresent(lane, (_, count) -> count == 1 ? null : count - 1);
    return nextIn(lane);
  }

  private Optional<K> nextIn(Object lane) {
    Optional<K> next = Optional.ofNullable(waiting.get(lane)).map(SequencedSet::getFirst);
    next.ifPresent(key -> stopWaiting(lane, key));
    return next;
  }

  private void stopWaiting(Object lane, K key) {
    waiting.computeIfPresent(
        lane,
        (_, keys) -> {
          keys.remove(key);
          return keys.isEmpty() ? null : keys;
        });
  }
}
