package io.merapi.server;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** The questions that wait for the engine to have time. Any thread adds, and the engine's puts. */
final class Questions<T> {
  private static final int REST_FOR_EACH_OF_WORK = 4;

  /** An engine that is never idle still answers one question so often. */
  private static final long LONGEST_DEFERRAL = TimeUnit.MILLISECONDS.toNanos(250);

  private final Deque<Consumer<T>> waiting = new ConcurrentLinkedDeque<>();
  private final LongSupplier nanos;
  private long restedAt;

  Questions(LongSupplier nanos) {
    this.nanos = nanos;
    restedAt = nanos.getAsLong();
  }

  void add(Consumer<T> question) {
    waiting.add(question);
  }

  /** Puts the oldest, if it is time for one. */
  void putOne(T engine, boolean isIdle) {
    long start = nanos.getAsLong();
    if (!waiting.isEmpty() && start - restedAt >= (isIdle ? 0 : LONGEST_DEFERRAL)) {
      waiting.remove().accept(engine);
      long end = nanos.getAsLong();
      restedAt = end + REST_FOR_EACH_OF_WORK * (end - start);
    }
  }

  /** For ever, if none waits. */
  long millisUntilNext() {
    return waiting.isEmpty()
        ? Long.MAX_VALUE
        : Math.ceilDiv(Math.max(0, restedAt - nanos.getAsLong()), 1_000_000);
  }
}
