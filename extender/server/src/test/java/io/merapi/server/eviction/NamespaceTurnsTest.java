package io.merapi.server.eviction;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class NamespaceTurnsTest {
  private final NamespaceTurns turns = new NamespaceTurns();
  private final BlockingQueue<String> done = new LinkedBlockingQueue<>();

  @Test
  void onlyOrdersThatShareANamespaceWaitForEachOther() throws InterruptedException {
    Semaphore gate = new Semaphore(0);
    turns.submit(
        Set.of("a"),
        () -> {
          gate.acquireUninterruptibly();
          done.add("slow");
        });
    turns.submit(Set.of("a", "b"), () -> done.add("both"));
    turns.submit(Set.of("b"), () -> done.add("last"));
    turns.submit(Set.of("c"), () -> done.add("apart"));
    assertThat(done.take()).isEqualTo("apart");
    gate.release();
    assertThat(List.of(done.take(), done.take(), done.take()))
        .containsExactly("slow", "both", "last");
  }

  @Test
  void ordersThatComeOnManyThreadsStillTakeTurns() throws InterruptedException {
    Semaphore budget = new Semaphore(1);
    Runnable order =
        () -> {
          boolean isAlone = budget.tryAcquire();
          Thread.yield();
          budget.release(isAlone ? 1 : 0);
          done.add(isAlone ? "alone" : "together");
        };
    int orders = 5000;
    try (var threads = Executors.newFixedThreadPool(8)) {
      for (int index = 0; index < orders; index++) {
        threads.execute(() -> turns.submit(Set.of("a"), order));
      }
    }
    for (int index = 0; index < orders; index++) {
      assertThat(done.take()).isEqualTo("alone");
    }
  }

  @Test
  void aFailedOrderDoesNotStopTheNext() throws InterruptedException {
    turns.submit(
        Set.of("a"),
        () -> {
          throw new IllegalStateException("a failure that the test asks for");
        });
    turns.submit(Set.of("a"), () -> done.add("next"));
    assertThat(done.take()).isEqualTo("next");
  }
}
