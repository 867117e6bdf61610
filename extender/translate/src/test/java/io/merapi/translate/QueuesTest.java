package io.merapi.translate;

import static io.merapi.translate.Manifests.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.scheduling.Queue;
import io.merapi.engine.spec.QueueSpec;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueuesTest {
  @Test
  void weightAndCapabilityCarryOver() {
    QueueSpec queue =
        Queues.describe(queue("speech", "weight: 3, capability: {cpu: 2, rdma/a: 0}"));
    assertThat(queue.weight()).isEqualTo(3);
    assertThat(queue.capability().amounts()).isEqualTo(Map.of("cpu", 2000L, "rdma/a", 0L));
  }

  @Test
  void noCpuOrMemoryMeansNoLimitAsInVolcano() {
    QueueSpec queue = Queues.describe(queue("speech", "capability: {cpu: 0, memory: 0, pods: 0}"));
    assertThat(queue.capability().amounts()).isEqualTo(Map.of("pods", 0L));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          status: {}                         |
          status: {state: Open}              |
          status: {state: Closing}           | is closed
          status: {state: Closed}            | is closed
          spec: {capability: {cpu: plenty}}  | has a capability that cannot be read: cpu: "plenty" is not a quantity such as 8, 500m or 64Gi
          """)
  void aClosedOrUnreadableQueueStartsNothing(String fields, String obstacle) {
    assertThat(Queues.describe(Manifests.of(Queue.class, "speech", "", fields)).obstacle())
        .isEqualTo(obstacle);
  }
}
