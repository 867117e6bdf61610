package io.merapi.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Decision;
import io.merapi.engine.spec.Resources;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class QueueReportsTest {
  @Test
  void amountsBecomeQuantities() {
    assertThat(
            allocated(Map.of("cpu", 1500L, "memory", 3L << 30, "nvidia.com/gpu", 8L, "pods", 2L)))
        .isEqualTo(Map.of("cpu", "1500m", "memory", "3Gi", "nvidia.com/gpu", "8", "pods", "2"));
  }

  @Test
  void anIdleQueueListsOnlyCpuAndMemory() {
    assertThat(allocated(Map.of("nvidia.com/gpu", 0L)))
        .isEqualTo(Map.of("cpu", "0", "memory", "0"));
  }

  private static Map<String, String> allocated(Map<String, Long> amounts) {
    return QueueReports.toStatus(
            new Decision.QueueReport("team", new Resources(amounts), List.of()))
        .allocated();
  }
}
