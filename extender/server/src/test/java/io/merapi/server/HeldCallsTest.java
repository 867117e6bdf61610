package io.merapi.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.spec.PodRef;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class HeldCallsTest {
  private static final PodRef POD = new PodRef("uid", "team", "worker");

  private final HeldCalls calls = new HeldCalls();
  private final CompletableFuture<Optional<String>> first = new CompletableFuture<>();
  private final CompletableFuture<Optional<String>> second = new CompletableFuture<>();

  @Test
  void aCallIsTakenOnceAndOnlyForItsVeryPod() {
    calls.hold(POD, first);
    assertThat(calls.take(new PodRef("later-uid", "team", "worker"))).isNotSameAs(first);
    assertThat(calls.take(POD)).isSameAs(first).isNotDone();
    assertThat(calls.take(POD)).isNotSameAs(first);
  }

  @Test
  void aLaterCallFailsTheEarlierAndOutlivesItsCaller() {
    calls.hold(POD, first);
    calls.hold(POD, second);
    assertThat(first.getNow(Optional.empty())).isPresent();
    assertThat(calls.abandon(POD, first)).isFalse();
    assertThat(calls.take(POD)).isSameAs(second).isNotDone();
  }

  @Test
  void anAbandonedCallEndsAndIsForgotten() {
    calls.hold(POD, first);
    assertThat(calls.abandon(POD, first)).isTrue();
    assertThat(first).isCompletedWithValue(Optional.of("the caller has left"));
    assertThat(calls.take(POD)).isNotSameAs(first);
  }

  @Test
  void aCallWhoseBindingIsUnderWayCannotBeAbandoned() {
    calls.hold(POD, first);
    assertThat(calls.take(POD)).isSameAs(first);
    assertThat(calls.abandon(POD, first)).isFalse();
  }
}
