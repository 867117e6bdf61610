package io.merapi.gpu.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodResourceClaimStatusBuilder;
import io.merapi.api.vgpu.GpuMode;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.gpu.host.WholeFiles;
import io.merapi.gpu.inventory.Gpu;
import io.merapi.kubelet.PodResources;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OwnershipTest {
  private static final Node NODE = new NodeBuilder().withNewMetadata().endMetadata().build();
  private static final List<Gpu> CARDS =
      IntStream.range(0, 5)
          .mapToObj(at ->
              new Gpu("GPU-" + at, at, at, "NVIDIA A30", 1 << 30, "", OptionalInt.empty(), false))
          .toList();

  @TempDir Path folder;

  private boolean nvidiaSlices;

  @ParameterizedTest
  @CsvSource({"vgpu, GPU-1 GPU-2 GPU-3", "mig, GPU-0 GPU-2 GPU-3", "dra, GPU-0 GPU-1"})
  void theCardsOfAnotherModesLivePodsAreKeptOut(String mode, String cards) {
    new ClaimedCards(folder)
        .write(
            Map.of(
                "team/named",
                Set.of("GPU-2"),
                "team/made-x",
                Set.of("GPU-3"),
                "team/ended",
                Set.of("GPU-4"),
                "other/named",
                Set.of("GPU-4")));
    Pod templated = claiming(null);
    templated
        .getStatus()
        .setResourceClaimStatuses(
            List.of(new PodResourceClaimStatusBuilder().withResourceClaimName("made-x").build()));

    assertThat(
            taken(
                mode,
                granted("GPU-0,NVIDIA,100,0:"),
                granted("GPU-1[1g.6gb@0-0],NVIDIA,5952,25:"),
                granted("GPU-4,garbled"),
                claiming("named"),
                templated))
        .containsOnlyKeys(cards.split(" "));
    assertThat(taken(mode)).isEmpty();
  }

  @Test
  void nvidiasDraDriverHasEveryCardWhileItPublishesOrPodsMayHaveItsClaims() {
    nvidiaSlices = true;
    assertThat(taken(GpuMode.DRA))
        .hasSize(5)
        .containsValue("NVIDIA's DRA driver offers it, and a card can have only one daemon");

    nvidiaSlices = false;
    assertThat(taken(GpuMode.VGPU, claiming("any"))).isEmpty();
    WholeFiles.write(folder.resolve("k8s.gpu.nvidia.com-claim_1.yaml"), "");
    assertThat(taken(GpuMode.VGPU, claiming("any"))).hasSize(5);
    assertThat(taken(GpuMode.VGPU)).isEmpty();
  }

  @Test
  void aNodeWithoutTheLabelIsTheVgpuDaemons() {
    assertThat(Ownership.labelProblem(NODE, GpuMode.VGPU)).isEmpty();
    assertThat(Ownership.labelProblem(NODE, GpuMode.MIG))
        .contains(
            "this daemon serves nodes whose label merapi.io/gpu-mode is mig, and here it is absent");
  }

  private Map<String, String> taken(String mode, Pod... pods) {
    try (PodResources noKubelet = new PodResources(folder)) {
      return new Ownership(mode, folder, noKubelet, () -> nvidiaSlices)
          .taken(NODE, List.of(pods), CARDS);
    }
  }

  private static Pod granted(String grant) {
    return pod().editMetadata().addToAnnotations(VgpuNames.GRANTS, grant).endMetadata().build();
  }

  private static Pod claiming(String claim) {
    Pod pod =
        pod()
            .editSpec()
            .addNewResourceClaim()
            .withResourceClaimName(claim)
            .endResourceClaim()
            .endSpec()
            .build();
    PodTrim.apply(pod);
    return pod;
  }

  private static PodBuilder pod() {
    return new PodBuilder()
        .withNewMetadata()
        .withNamespace("team")
        .endMetadata()
        .withNewSpec()
        .endSpec()
        .withNewStatus()
        .endStatus();
  }
}
