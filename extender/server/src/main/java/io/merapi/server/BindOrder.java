package io.merapi.server;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Writes the bindings of one gang at a time, so that a crash leaves at most one part bound. That
 * one finds its room still free, where two could each be repaired in the other's. Only the engine's
 * thread uses this.
 */
final class BindOrder {
  private static final long MILLISECONDS_FOR_EACH_WRITE = 20;

  private final Duration patience;
  private CompletableFuture<?> latestGang = CompletableFuture.completedFuture(true);

  /** A gang whose writes hang holds up the next for about {@code patience}, and no longer. */
  BindOrder(Duration patience) {
    this.patience = patience;
  }

  void submit(List<Runnable> writes) {
    // A single write is whole or nothing by itself.
    if (writes.size() == 1) {
      Thread.startVirtualThread(writes.getFirst());
    } else {
      latestGang = latestGang.thenCompose(_ -> start(writes));
    }
  }

  /** Ends, and never exceptionally, with whether all were written in time. */
  private CompletableFuture<Boolean> start(List<Runnable> writes) {
    CompletableFuture<?>[] started =
        writes.stream()
            .map(write -> CompletableFuture.runAsync(write, Thread::startVirtualThread))
            .toArray(CompletableFuture<?>[]::new);
    return CompletableFuture.allOf(started)
        .orTimeout(
            patience.toMillis() + writes.size() * MILLISECONDS_FOR_EACH_WRITE,
            TimeUnit.MILLISECONDS)
        .handle((_, failure) -> failure == null);
  }
}
