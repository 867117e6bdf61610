package io.merapi.gpu.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.merapi.api.vgpu.GpuMode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CardLockTest {
  @TempDir Path folder;

  private volatile Node node = labelled(Map.of());

  @Test
  void aDaemonWaitsForItsLabelAndThenForItsPredecessor() throws Exception {
    AtomicInteger looks = new AtomicInteger();
    try (CardLock successor = new CardLock(folder);
        var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      Future<?> taken =
          threads.submit(() -> {
            successor.await(
                GpuMode.MIG,
                () -> {
                  looks.incrementAndGet();
                  return node;
                },
                (_, _, _) -> {});
            return true;
          });
      await().until(() -> looks.get() >= 2);

      try (CardLock predecessor = new CardLock(folder)) {
        predecessor.await(GpuMode.VGPU, () -> node, (_, _, _) -> {});
        node = labelled(Map.of(GpuMode.LABEL, GpuMode.MIG));
        int before = looks.get();
        await().until(() -> looks.get() >= before + 2);
        assertThat(taken).isNotDone();
      }

      assertThat(taken).succeedsWithin(Duration.ofSeconds(30));
    }
  }

  private static Node labelled(Map<String, String> labels) {
    return new NodeBuilder().withNewMetadata().withLabels(labels).endMetadata().build();
  }
}
