package io.merapi.server;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Writes the bindings of one gang at a time, so that a crash leaves at most one part bound. That
 * one finds its room still free, where two could each be repaired in the other's. Only the engine's
 * thread uses this.
 */
final class BindOrder {
  private static final int PARALLEL_WRITES = 32;
  private static final long MILLISECONDS_FOR_EACH_WRITE = 20;

  private final Duration patience;
  private final AtomicInteger unwritten = new AtomicInteger();
  private final Semaphore singlePermits = new Semaphore(PARALLEL_WRITES, true);
  private CompletableFuture<?> latestGang = CompletableFuture.completedFuture(true);

  /** A gang whose writes hang holds up the next for about {@code patience}, and no longer. */
  BindOrder(Duration patience) {
    this.patience = patience;
  }

  /** For any thread. */
  int unwritten() {
    return unwritten.get();
  }

  void submit(List<Runnable> writes) {
    unwritten.addAndGet(writes.size());
    boolean isSingle = writes.size() == 1;
    // A gang has permits of its own, so that writes which hang use up nobody else's.
    Semaphore permits = isSingle ? singlePermits : new Semaphore(PARALLEL_WRITES);
    // A single write waits, as it may be an extra member's, but cannot be cut in half, so nobody
    // waits for it.
    CompletableFuture<Boolean> written = latestGang.thenCompose(_ -> start(writes, permits));
    if (!isSingle) {
      latestGang = written;
    }
  }

  /** Ends, and never exceptionally, with whether all were written in time. */
  private CompletableFuture<Boolean> start(List<Runnable> writes, Semaphore permits) {
    CompletableFuture<?>[] started =
        writes.stream()
            .map(write ->
                CompletableFuture.runAsync(() -> run(write, permits), Thread::startVirtualThread))
            .toArray(CompletableFuture<?>[]::new);
    return CompletableFuture.allOf(started)
        .orTimeout(
            patience.toMillis() + writes.size() * MILLISECONDS_FOR_EACH_WRITE,
            TimeUnit.MILLISECONDS)
        .handle((_, failure) -> failure == null);
  }

  private void run(Runnable write, Semaphore permits) {
    permits.acquireUninterruptibly();
    try {
      write.run();
    } finally {
      permits.release();
      unwritten.decrementAndGet();
    }
  }
}
