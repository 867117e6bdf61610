package io.merapi.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkQueueTest {
  private final List<String> handled = new CopyOnWriteArrayList<>();

  @Test
  void waitingKeyIsHandledOnce() {
    try (WorkQueue<String> queue = new WorkQueue<>("test", handled::add)) {
      Stream.of("a", "b", "a", "c").forEach(queue::add);
      queue.start(1);
      await().until(() -> handled.contains("c"));
      assertThat(handled).containsExactly("a", "b", "c");
    }
  }

  @Test
  void keyAddedWhileHandledWaitsForItsWorker() {
    CompletableFuture<Void> release = new CompletableFuture<>();
    try (WorkQueue<String> queue =
        new WorkQueue<>(
            "test",
            key -> {
              handled.add(key);
              if (key.equals("slow")) {
                release.join();
              }
            })) {
      queue.start(2);
      queue.add("slow");
      await().until(() -> handled.contains("slow"));
      Stream.of("slow", "slow", "other").forEach(queue::add);
      await().until(() -> handled.contains("other"));
      assertThat(handled).containsExactly("slow", "other");
      release.complete(null);
      await().untilAsserted(() -> assertThat(handled).containsExactly("slow", "other", "slow"));
    }
  }

  @Test
  void failedKeyIsRetriedUntilItSucceeds() {
    try (WorkQueue<String> queue =
        new WorkQueue<>(
            "test",
            key -> {
              handled.add(key);
              if (handled.size() < 3) {
                throw new KubernetesClientException("conflict", 409, null);
              }
            })) {
      queue.start(1);
      queue.add("a");
      await().untilAsserted(() -> assertThat(handled).hasSize(3));
    }
  }

  @Test
  void earliestDelayCounts() {
    try (WorkQueue<String> queue = new WorkQueue<>("test", handled::add)) {
      queue.start(1);
      queue.addAfter("a", Duration.ofHours(1));
      queue.addAfter("a", Duration.ofMillis(50));
      queue.addAfter("a", Duration.ofHours(1));
      await().untilAsserted(() -> assertThat(handled).containsExactly("a"));
    }
  }

  @ParameterizedTest
  @CsvSource({"1, false, 200", "3, false, 800", "1, true, 10", "1000, false, 30000"})
  void backOffDoublesUpToALimit(int failures, boolean conflict, long millis) {
    assertThat(WorkQueue.backOff(failures, conflict)).hasMillis(millis);
  }
}
