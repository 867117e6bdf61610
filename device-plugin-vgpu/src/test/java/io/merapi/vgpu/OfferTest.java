package io.merapi.vgpu;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.merapi.api.vgpu.Card;
import io.merapi.api.vgpu.GpuMode;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.gpu.plugin.offer.NodePatch;
import io.merapi.gpu.plugin.offer.Offer;
import io.merapi.kubelet.Device;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OfferTest {
  private static final String MEMORY = VgpuResources.DEFAULT.memory();
  private static final String CORES = VgpuResources.DEFAULT.cores();

  @TempDir Path folder;
  private FakeNode node;

  @BeforeEach
  void makeNode() {
    node = new FakeNode(folder);
  }

  @Test
  void eightCardsOf141GibAreOfferedToTheMib() {
    node.cards =
        IntStream.range(0, 8).mapToObj(index -> FakeNode.card(index, 143_771, false)).toList();

    assertThat(offer().capacity()).isEqualTo(Map.of(MEMORY, 8 * 143_771L, CORES, 800L));
    assertThat(offer().annotations().get(VgpuNames.REGISTER))
        .startsWith("GPU-0,10,143771,NVIDIA-NVIDIA H100,true,hami-core:GPU-1,");
    assertThat(offer().devices(Set.of())).hasSize(80).allMatch(Device::healthy);
  }

  @Test
  void patchesOnlyWhatDiffers() {
    assertThat(patch())
        .contains(VgpuNames.REGISTER, VgpuNames.LINKS, "capacity", "allocatable")
        .doesNotContain(VgpuNames.PROBLEM);

    node.node.getMetadata().setAnnotations(offer().annotations());
    // As the API server would spell it.
    Map<String, Quantity> amounts =
        Map.of(MEMORY, new Quantity("160Ki"), CORES, new Quantity("200"));
    node.node.getStatus().setCapacity(amounts);
    node.node.getStatus().setAllocatable(amounts);
    assertThat(NodePatch.of(node.node, offer(), Set.of(MEMORY, CORES)).isEmpty()).isTrue();

    node.faults.put("GPU-1", "Xid 119");
    assertThat(patch())
        .contains(VgpuNames.REGISTER, "GPU-1: Xid 119")
        .doesNotContain(VgpuNames.LINKS, "capacity");
  }

  @Test
  void aFailedCardTakesOnlyFreeDevicesWithIt() {
    node.bind("sound", "GPU-0,NVIDIA,100,0:");
    node.bind("struck", "GPU-1,NVIDIA,100,0:");
    node.faults.put("GPU-1", "Xid 119");

    assertThat(health()).containsExactly(true, false);
    assertThat(offer().devices(Set.of("share-18", "share-19")))
        .hasSize(20)
        .filteredOn(Device::healthy)
        .hasSize(11)
        .extracting(Device::id)
        .contains("share-18", "share-19");
  }

  @Test
  void anExcludedCardStaysCountedUntilItsPodsHaveEnded() {
    Pod pod = node.bind("big", "GPU-1,NVIDIA,81920,100:");
    node.nodeConfig = entry("\"filterdevices\": {\"index\": [1]}");
    assertThat(health()).containsExactly(true, false);
    assertThat(offer().capacity()).containsEntry(MEMORY, 2 * 81_920L);

    pod.getStatus().setPhase("Succeeded");
    assertThat(health()).containsExactly(true);
    assertThat(offer().capacity()).containsEntry(MEMORY, 81_920L);
  }

  @Test
  void capacityNeverFallsBelowWhatRuns() {
    node.bind("one", "GPU-0,NVIDIA,100,90:;GPU-0,NVIDIA,100,10:;GPU-1,NVIDIA,100,60:");
    node.deviceConfig = "nvidia: {deviceCoreScaling: 0.5, deviceSplitCount: 1}";

    assertThat(offer().capacity()).containsEntry(CORES, 160L);
    assertThat(offer().devices(Set.of())).hasSize(3).allMatch(Device::healthy);
  }

  @Test
  void aRelabelledNodeOffersNothingButGoesOnCountingItsGrants() {
    node.bind("running", "GPU-0,NVIDIA,100,0:");
    node.node.getMetadata().setLabels(Map.of(GpuMode.LABEL, GpuMode.DRA));

    assertThat(health()).containsExactly(false, false);
    assertThat(problem()).endsWith("is vgpu, and here it is \"dra\"");
    assertThat(offer().devices(Set.of("share-3")))
        .filteredOn(Device::healthy)
        .extracting(Device::id)
        .containsExactly("share-3");
  }

  @Test
  void migIsNotOffered() {
    node.cards = List.of(FakeNode.card(0, 81920, true), FakeNode.card(1, 81920, false));
    assertThat(health()).containsExactly(true);
    assertThat(node.survey().base().notices())
        .containsExactly("card GPU-0 is not offered: it is in MIG mode");

    node.nodeConfig = entry("\"operatingmode\": \"mig\"");
    assertThat(offer().annotations()).containsOnlyKeys(VgpuNames.PROBLEM);
    assertThat(problem()).contains("card 0, 1: the node's operatingmode is mig");
    assertThat(offer().capacity()).isEmpty();
  }

  @Test
  void cardsThatNvidiasPluginCountsAreNotOffered() {
    node.node.getStatus().setCapacity(Map.of("nvidia.com/gpu", new Quantity("2")));

    assertThat(problem()).contains("NVIDIA's device plugin offers it as nvidia.com/gpu");
    assertThat(offer().devices(Set.of())).isEmpty();
  }

  @Test
  void cardsThatTheOperatorMeansForNvidiasPluginAreNotOfferedBeforeItRegisters() {
    node.node.getMetadata().setLabels(Map.of("nvidia.com/gpu.deploy.device-plugin", "true"));
    assertThat(problem()).contains("label the node nvidia.com/gpu.deploy.device-plugin=false");
    assertThat(offer().devices(Set.of())).isEmpty();

    node.node.getMetadata().setLabels(Map.of("nvidia.com/gpu.deploy.device-plugin", "false"));
    assertThat(health()).containsExactly(true, true);
  }

  @Test
  void aPodThatAsksForZeroWholeCardsTakesNoneWhileTheKubeletIsDown() {
    Map<String, Quantity> limits =
        node.bind("one", "GPU-0,NVIDIA,100,0:")
            .getSpec()
            .getContainers()
            .getFirst()
            .getResources()
            .getLimits();
    limits.put("nvidia.com/gpu", new Quantity("0"));
    assertThat(health()).containsExactly(true, true);

    limits.put("nvidia.com/gpu", new Quantity("1"));
    assertThat(problem()).contains("NVIDIA's device plugin offers it");
  }

  @Test
  void aCardThatWasLostDuringARestartStaysListedUntilItsPodsHaveEnded() {
    Map<String, String> before = offer().annotations();
    node.node.getMetadata().setAnnotations(before);
    node.bind("one", "GPU-1,NVIDIA,100,0:");
    node.cards = node.cards.subList(0, 1);
    assertThat(health()).containsExactly(true, false);
    assertThat(offer().annotations()).containsEntry(VgpuNames.LINKS, before.get(VgpuNames.LINKS));

    node.pods.clear();
    assertThat(health()).containsExactly(true);
  }

  @Test
  void withoutADriverItKeepsOnlyWhatRunningPodsNeed() {
    node.node.getMetadata().setAnnotations(offer().annotations());
    node.bind("one", "GPU-0,NVIDIA,100,0:");
    node.cards = List.of();
    node.driverProblem = "no driver";
    assertThat(health()).containsExactly(false, false);
    assertThat(offer().devices(Set.of())).filteredOn(Device::healthy).hasSize(1);

    node.pods.clear();
    assertThat(offer().annotations()).isEqualTo(Map.of(VgpuNames.PROBLEM, "no driver"));
    assertThat(offer().capacity()).isEmpty();
  }

  @Test
  void letsGoOfTheDriverWhileTheOperatorUpgradesIt() {
    node.node
        .getMetadata()
        .setLabels(Map.of("nvidia.com/gpu.deploy.client", "paused-for-driver-upgrade"));
    assertThat(problem()).contains("nvidia.com/gpu.deploy.client=paused-for-driver-upgrade");
    assertThat(health()).containsExactly(false, false);

    node.node.getMetadata().setLabels(Map.of("nvidia.com/gpu.deploy.client", "true"));
    assertThat(health()).containsExactly(true, true);
  }

  @Test
  void aNewFactorWaitsForThePodsOfTheOldEvenOverARestart() {
    node.deviceConfig = "nvidia: {gpuMemoryFactor: 10}";
    node.bind("old", "GPU-0,NVIDIA,8000,0:");
    assertThat(cards()).allMatch(card -> card.memory() == 8192 && card.healthy());

    node.deviceConfig = null;
    node.restart();
    assertThat(cards()).allMatch(card -> card.memory() == 8192 && !card.healthy());
    assertThat(problem()).startsWith("gpuMemoryFactor went from 10 to 1");

    node.pods.clear();
    assertThat(cards()).allMatch(card -> card.memory() == 81_920 && card.healthy());
  }

  @Test
  void aBrokenConfigMapChangesNothingButIsNeverGuessedAt() {
    node.deviceConfig = "nvidia: {gpuMemoryFactor: ten}";
    assertThat(offer().annotations()).containsOnlyKeys(VgpuNames.PROBLEM);

    node.deviceConfig = "nvidia: {gpuMemoryFactor: 10}";
    Map<String, String> good = offer().annotations();
    node.deviceConfig = "nvidia: {gpuMemoryFactor: ten}";
    node.restart();
    assertThat(offer().annotations()).isEqualTo(good);
    assertThat(node.survey().base().notices())
        .singleElement()
        .asString()
        .contains("gpuMemoryFactor is \"ten\"", "last good settings");
  }

  private Offer offer() {
    return new Offer(node.survey());
  }

  private String patch() {
    return NodePatch.of(node.node, offer(), Set.of(MEMORY, CORES)).toJson();
  }

  private String problem() {
    return offer().annotations().get(VgpuNames.PROBLEM);
  }

  private List<Card> cards() {
    List<Card> cards = Card.parse(offer().annotations().get(VgpuNames.REGISTER));
    assertThat(cards).isNotEmpty();
    return cards;
  }

  private List<Boolean> health() {
    return cards().stream().map(Card::healthy).toList();
  }

  private static String entry(String fields) {
    return "{\"nodeconfig\": [{\"name\": \"%s\", %s}]}".formatted(FakeNode.NAME, fields);
  }
}
