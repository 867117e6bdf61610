package io.merapi.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.merapi.api.vgpu.VgpuNames;
import java.util.Map;
import java.util.Optional;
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
          with a software share | named | here  | Running   | GPU-0,NVIDIA,9984,14:              | false
          with a garbled grant  | named | here  | Running   | GPU-0[                             | false
          without a grant       | named | here  | Running   | ''                                 | false
          """)
  void aNodeHasASayOnlyOverItsOwnMigPods(
      String name, String uid, String node, String phase, String grant, boolean fails) {
    Pod pod =
        new PodBuilder()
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

    assertThat(UncutPods.causeFor(pod, "here", Map.of("named", "no room")))
        .isEqualTo(
            Optional.of("Node here cannot cut its MIG instance: no room").filter(_ -> fails));
  }
}
