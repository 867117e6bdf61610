package io.merapi.gpu.grant;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.merapi.api.vgpu.Grants;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.api.vgpu.VgpuResources;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GrantTest {
  private static final Map<String, Integer> CARDS = Map.of("A", 1000, "B", 2000);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          number=1 memory=400 cores=30     | A,NVIDIA,400,30:
          number=1                         | B,NVIDIA,2000,0:
          number=2 memory-percentage=50    | A,NVIDIA,500,0:B,NVIDIA,1000,0:
          """)
  void acceptsWhatWasAskedFor(String request, String grant) {
    assertThat(Grants.format(List.of(check(pod(request, grant, "here")).shares())))
        .isEqualTo(grant);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          number=1 memory=400  | A,NVIDIA,401,0:                | allow 1 to 400
          number=1 memory=400  | A,NVIDIA,0,0:                  | allow 1 to 400
          number=1 memory=1500 | A,NVIDIA,1500,0:               | allow 1 to 1000
          number=1 cores=30    | A,NVIDIA,1000,0:               | has 0 cores on card A, but it asks for 30
          number=1 cores=101   | A,NVIDIA,1000,101:             | at most 100
          number=1 memory=1    | A,NVIDIA,1,0:B,NVIDIA,1,0:     | asks for 1 of the cards, but its grant names 2
          number=2 memory=1    | A,NVIDIA,1,0:A,NVIDIA,1,0:     | names a card twice
          number=1 memory=1    | C,NVIDIA,1,0:                  | card C, which this node does not have
          number=1             | A,NVIDIA,lots,0:               | is garbled
          number=1             | ;                              | has no grant for it
          number=1             |                                | Merapi did not schedule it
          """)
  void refusesAnythingElse(String request, String grant, String reason) {
    assertThatThrownBy(() -> check(pod(request, grant, "here"))).hasMessageContaining(reason);
  }

  @Test
  void aGrantForAnotherNodeIsNone() {
    Pod pod = pod("number=1", "A,NVIDIA,1000,0:", "there");

    assertThatThrownBy(() -> check(pod)).hasMessage("its grant is for node \"there\", not here");
    assertThat(Grant.all(pod, "here", VgpuResources.DEFAULT)).isEmpty();
  }

  private static Grant check(Pod pod) {
    return Grant.checked(pod, "main", "here", VgpuResources.DEFAULT, CARDS);
  }

  private static Pod pod(String request, String grant, String node) {
    Map<String, Quantity> limits =
        Stream.of(request.split(" "))
            .map(amount -> amount.split("="))
            .collect(
                Collectors.toMap(
                    amount -> "volcano.sh/vgpu-" + amount[0], amount -> new Quantity(amount[1])));
    return new PodBuilder()
        .withNewMetadata()
        .addToAnnotations(VgpuNames.GRANTS, grant)
        .addToAnnotations(VgpuNames.GRANT_NODE, node)
        .endMetadata()
        .withNewSpec()
        .addNewContainer()
        .withName("main")
        .withNewResources()
        .withLimits(limits)
        .endResources()
        .endContainer()
        .endSpec()
        .build();
  }
}
