package io.merapi.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ContainerStateBuilder;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.merapi.api.vgpu.VgpuNames;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UncutPodsTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          named by its own node | named | here  | Pending   | GPU-0[1g.10gb@0-0],NVIDIA,9984,14: | true
          not named             | other | here  | Pending   | GPU-0[1g.10gb@0-0],NVIDIA,9984,14: | false
          named by another node | named | there | Pending   | GPU-0[1g.10gb@0-0],NVIDIA,9984,14: | false
          already ended         | named | here  | Succeeded | GPU-0[1g.10gb@0-0],NVIDIA,9984,14: | false
          with a software share | named | here  | Pending   | GPU-0,NVIDIA,9984,14:              | false
          with a garbled grant  | named | here  | Pending   | GPU-0[                             | false
          without a grant       | named | here  | Pending   | ''                                 | false
          """)
  void aNodeHasASayOnlyOverItsOwnMigPods(
      String name, String uid, String node, String phase, String grant, boolean fails) {
    Pod pod = pod(uid, node, phase, grant);

    assertThat(UncutPods.causeFor(pod, "here", Map.of("named", "no room")))
        .isEqualTo(
            Optional.of("Node here cannot cut its MIG instance: no room").filter(_ -> fails));
  }

  @Test
  void aRunningPodIsFailedOnlyOnceAContainerWaits() {
    Pod pod = pod("named", "here", "Running", "GPU-0[1g.10gb@0-0],NVIDIA,9984,14:");
    ContainerStatus container = new ContainerStatus();
    pod.getStatus().setContainerStatuses(List.of(container));
    Map<String, String> failures = Map.of("named", "no room");

    container.setState(new ContainerStateBuilder().withNewRunning().endRunning().build());
    assertThat(UncutPods.causeFor(pod, "here", failures)).isEmpty();

    container.setState(new ContainerStateBuilder().withNewWaiting().endWaiting().build());
    assertThat(UncutPods.causeFor(pod, "here", failures)).isPresent();
  }

  private static Pod pod(String uid, String node, String phase, String grant) {
    return new PodBuilder()
        .withNewMetadata()
        .withUid(uid)
        .addToAnnotations(VgpuNames.GRANTS, grant)
        .endMetadata()
        .withNewSpec()
        .withNodeName(node)
        .endSpec()
        .withNewStatus()
        .withPhase(phase)
        .endStatus()
        .build();
  }
}
