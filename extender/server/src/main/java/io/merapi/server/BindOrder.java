package io.merapi.server;

import io.merapi.engine.protocol.Decision;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Writes the bindings of one gang at a time, so that a crash leaves at most one part bound. That
 * one finds its room still free, where two could each be repaired in the other's. Gangs to whom the
 * other's room is as good as their own go together. Only the engine's thread uses this.
 */
final class BindOrder {
  private static final int PARALLEL_WRITES = 32;
  private static final int MOST_IN_A_CONVOY = 64;
  private static final long MILLISECONDS_FOR_EACH_WRITE = 20;

  private record Gang(int size, CompletableFuture<?> written) {}

  private final Duration patience;
  private final AtomicInteger unwritten = new AtomicInteger();
  private final Semaphore singlePermits = new Semaphore(PARALLEL_WRITES, true);

  /** The latest gangs, which may be written side by side once all before them are. */
  private final Deque<Gang> convoy = new ArrayDeque<>();

  private int podsInConvoy;
  private Decision.@Nullable Likeness likenessOfConvoy;
  private CompletableFuture<?> beforeConvoy = CompletableFuture.completedFuture(true);
  private CompletableFuture<?> allGangs = beforeConvoy;

  /** A gang whose writes hang holds up the next for about {@code patience}, and no longer. */
  BindOrder(Duration patience) {
    this.patience = patience;
  }

  /** For any thread. */
  int unwritten() {
    return unwritten.get();
  }

  void submit(List<Runnable> writes, Decision.@Nullable Likeness likeness) {
    unwritten.addAndGet(writes.size());
    if (writes.size() == 1) {
      // It waits, as it may be an extra member's, but cannot be cut in half, so nobody waits for
      // it.
      var _ = allGangs.thenCompose(_ -> start(writes, singlePermits));
      return;
    }
    boolean joins = likeness != null && likeness.equals(likenessOfConvoy);
    while (!convoy.isEmpty() && (!joins || podsInConvoy + writes.size() > MOST_IN_A_CONVOY)) {
      Gang first = convoy.remove();
      podsInConvoy -= first.size();
      beforeConvoy = CompletableFuture.allOf(beforeConvoy, first.written());
    }
    // A gang has permits of its own, so that writes which hang use up nobody else's.
    CompletableFuture<?> written =
        beforeConvoy.thenCompose(_ -> start(writes, new Semaphore(PARALLEL_WRITES)));
    convoy.add(new Gang(writes.size(), written));
    podsInConvoy += writes.size();
    likenessOfConvoy = likeness;
    allGangs = CompletableFuture.allOf(allGangs, written);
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
