package io.merapi.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WriteOrderTest {
  private final AtomicLong now = new AtomicLong();
  private final AtomicInteger binds = new AtomicInteger();
  private final WriteOrder order = new WriteOrder(now::get);

  WriteOrderTest() {
    order.countBinds(binds::get);
  }

  @Test
  void aFewBindingsHoldNothingUp() {
    binds.set(8);

    assertThat(order.holdsStatuses() || order.holdsEvents()).isFalse();
  }

  @Test
  void aBacklogThatLastsHoldsOthersUpOnlyAtFirst() {
    binds.set(500);
    assertThat(order.holdsStatuses()).isTrue();
    assertThat(holdsStatusesAfter(9)).isTrue();
    assertThat(holdsStatusesAfter(2)).isFalse();

    binds.set(0);
    assertThat(holdsStatusesAfter(1)).isFalse();
    binds.set(500);
    assertThat(holdsStatusesAfter(1)).isTrue();
  }

  @Test
  void statusesFollowTheBindingsAndEventsTheStatuses() {
    AtomicInteger written = new AtomicInteger();
    binds.set(500);
    try (WorkQueue<Integer> statuses =
        new WorkQueue<>("statuses", _ -> written.incrementAndGet())) {
      IntStream.range(0, 100).forEach(statuses::add);
      order.startStatuses(statuses, 1);
      await().during(Duration.ofMillis(200)).until(() -> written.get() == 0);

      binds.set(0);

      order.awaitTurnOfEvents();
      assertThat(written).hasValueGreaterThan(60);
    }
  }

  private boolean holdsStatusesAfter(int seconds) {
    now.addAndGet(Duration.ofSeconds(seconds).toNanos());
    return order.holdsStatuses();
  }
}
