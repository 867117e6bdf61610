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

  public Lanes(int width, Consumer<K> wake) {
    this.width = width;
    this.wake = wake;
  }

  /**
   * Does the work now, or else wakes the key in its turn. A key's lane may change only by its work.
   */
  public void run(Object lane, K key, Runnable work) {
    if (enter(lane, key)) {
      try {
        work.run();
      } finally {
        leave(lane).ifPresent(wake);
      }
    }
  }

  private synchronized boolean enter(Object lane, K key) {
    if (running.getOrDefault(lane, 0) >= width) {
      waiting.computeIfAbsent(lane, _ -> new LinkedHashSet<>()).add(key);
      return false;
    }
    running.merge(lane, 1, Integer::sum);
    stopWaiting(lane, key);
    return true;
  }

  private synchronized Optional<K> leave(Object lane) {
    running.computeIfPresent(lane, (_, count) -> count == 1 ? null : count - 1);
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
