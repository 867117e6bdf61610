package io.merapi.translate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.CardShare;
import io.merapi.engine.spec.CardSpec;
import io.merapi.engine.spec.CardWish.Ask;
import io.merapi.engine.spec.Grant;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodSpec;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodCardsTest {
  private static final VgpuResources NAMES = VgpuResources.DEFAULT;
  private static final String A30 = "GPU-a,10,24576,NVIDIA-NVIDIA A30,true,hami-core:";
  private static final String A100 = "GPU-b,10,40960,NVIDIA-NVIDIA A100,true,hami-core:";

  @Test
  void amountsAreForEachCardAndAreTotalled() {
    PodSpec pod =
        new World(asking("number: 2, memory: 3000, cores: 30", "", "number: 1, memory: 500"))
            .lastPod();

    assertThat(pod.shape().cards().asks())
        .containsExactly(new Ask(2, 3000, 0, 30), new Ask(1, 500, 0, 0));
    assertThat(pod.shape().request().amounts())
        .contains(
            entry(NAMES.number(), 3L), entry(NAMES.memory(), 6500L), entry(NAMES.cores(), 60L));
  }

  @Test
  void aPercentageCountsAsThatOfTheSmallestCardThatThePodCouldGet() {
    Pod any = asking("number: 1, memory-percentage: 20");
    Pod large =
        Manifests.annotated(
            asking("number: 1, memory-percentage: 20"), VgpuNames.USE_MODELS, "h200, a100");
    Pod selecting = asking("number: 1");
    selecting.getSpec().setNodeSelector(Map.of("name", "large"));

    Map.of(any, 4915L, large, 8192L, selecting, 40_960L)
        .forEach((pod, memory) ->
            assertThat(World.inEveryOrder(pod, gpuNode("small", A30), gpuNode("large", A100)))
                .allSatisfy(world ->
                    assertThat(world.lastPod().shape().request().amounts())
                        .containsEntry(NAMES.memory(), memory)
                        .doesNotContainKey(NAMES.percentage())));
  }

  @Test
  void aPercentageOverridesMemory() {
    assertThat(
            new World(asking("number: 1, memory: 10, memory-percentage: 20"))
                .lastPod()
                .shape()
                .cards()
                .asks())
        .containsExactly(new Ask(1, 0, 20, 0));
  }

  @Test
  void sidecarsComeAfterTheContainers() {
    Pod pod = asking("number: 1, memory: 1");
    Container sidecar = asking("number: 1, memory: 2").getSpec().getContainers().getFirst();
    sidecar.setRestartPolicy("Always");
    pod.getSpec().setInitContainers(List.of(sidecar));

    assertThat(new World(pod).lastPod().shape().cards().asks())
        .extracting(Ask::memory)
        .containsExactly(1L, 2L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          number: 1, cores: 101              | asks for 101 volcano.sh/vgpu-cores, but that is a percentage
          number: 1, memory-percentage: 150  | asks for 150 volcano.sh/vgpu-memory-percentage
          number: 1, memory: 4Gi             | write a plain count of MiB
          number: 9999999999                 | 9999999999 cards, which no node has
          memory: 1024                       | names no volcano.sh/vgpu-number
          """)
  void anImpossibleRequestIsAnObstacle(String limits, String words) {
    assertThat(new World(asking(limits)).lastPod().membership().obstacle()).contains(words);
  }

  @Test
  void aPlainInitContainerIsToldWhatToUseInstead() {
    Pod pod = asking("");
    pod.getSpec().setInitContainers(asking("number: 1").getSpec().getContainers());

    assertThat(new World(pod).lastPod().membership().obstacle()).contains("use a sidecar");
  }

  @Test
  void anUnknownModeIsAnObstacleAndAnUnknownGroupPolicyIsReported() {
    assertThat(
            new World(Manifests.annotated(asking("number: 1"), VgpuNames.MODE, "mps"))
                .lastPod()
                .membership()
                .obstacle())
        .contains("only hami-core and mig are supported");
    assertThat(
            new World(Manifests.annotated(asking("number: 1"), VgpuNames.GROUP_POLICY, "pack"))
                .messages())
        .singleElement()
        .asString()
        .contains("\"pack\" is not one of spread");
  }

  @Test
  void anEndlessListOfModelsIsAnObstacle() {
    String models =
        IntStream.range(0, 65).mapToObj("m%d"::formatted).collect(Collectors.joining(","));
    Pod pod = Manifests.annotated(asking("number: 1"), VgpuNames.AVOID_MODELS, models);

    assertThat(new World(pod).lastPod().membership().obstacle()).contains("more than 64 models");
  }

  @Test
  void aGrantIsCountedThoughAnotherAmountOfItsPodCannotBeRead() {
    Pod pod = bound(asking("number: 1, memory: 100"), "GPU-b,NVIDIA,100,0:");
    pod.getSpec()
        .getContainers()
        .getFirst()
        .getResources()
        .setRequests(Map.of("cpu", new Quantity("1".repeat(200))));

    PodSpec spec = new World(pod).lastPod();

    assertThat(spec.grant().shares()).containsExactly(new CardShare("GPU-b", 100, 0));
    assertThat(spec.shape().request().amounts()).containsEntry(NAMES.memory(), 100L);
  }

  @Test
  void aGrantThatVolcanoMadeIsCountedForEveryContainer() {
    Pod pod =
        bound(
            asking("memory: 100", "", "number: 1, memory-percentage: 20, cores: 10"),
            "GPU-b,NVIDIA,100,0:;GPU-b,NVIDIA,8192,10:");

    PodSpec spec = new World(pod).lastPod();

    assertThat(spec.grant().shares())
        .containsExactly(new CardShare("GPU-b", 100, 0), new CardShare("GPU-b", 8192, 10));
    assertThat(spec.shape().request().amounts())
        .contains(entry(NAMES.number(), 2L), entry(NAMES.memory(), 8292L));
  }

  @Test
  void aGrantCountsOnlyOnABoundPodThatAsksForACard() {
    String grant = "GPU-b,NVIDIA,40960,0:";

    assertThat(new World(bound(asking(""), grant)).lastPod().grant()).isEqualTo(Grant.NONE);
    assertThat(
            new World(Manifests.annotated(asking("number: 1"), VgpuNames.GRANTS, grant))
                .lastPod()
                .grant())
        .isEqualTo(Grant.NONE);
  }

  @Test
  void aGarbledGrantIsReportedAndThePodsRequestsStillCount() {
    World world = new World(bound(asking("number: 1, memory: 100"), "GPU-b,NVIDIA,lots,0:"));

    assertThat(world.lastPod().shape().request().amounts()).containsEntry(NAMES.memory(), 100L);
    assertThat(world.messages()).singleElement().asString().contains(VgpuNames.GRANTS, "lots");
  }

  @Test
  void aGarbledRegisterDisablesTheNodesCardsAndNothingElse() {
    World world = new World(gpuNode("garbled", A30 + "GPU-c,10:"));
    NodeSpec node = world.all(Event.PutNode.class).getLast().node();

    assertThat(node.cards().cards()).isEmpty();
    assertThat(node.allocatable().amounts()).containsKey("cpu");
    assertThat(world.messages())
        .singleElement()
        .asString()
        .contains(VgpuNames.REGISTER, "GPU-c,10");
  }

  @Test
  void garbledLinksAndTheFaultsOfHealthyCardsArePassedOver() {
    Node node = gpuNode("node", A30 + A100.replace("true", "false"));
    Manifests.annotated(node, VgpuNames.LINKS, "0:");
    Manifests.annotated(
        node, VgpuNames.FAULTS, "GPU-a: old news\nGPU-b: Xid 79 [fault 1, boot 5e1f09c2]");
    World world = new World(node);

    assertThat(world.all(Event.PutNode.class).getLast().node().cards().cards())
        .extracting(CardSpec::fault)
        .containsExactly(null, "Xid 79");
    assertThat(world.messages()).singleElement().asString().contains(VgpuNames.LINKS);
  }

  @Test
  void minResourcesLeaveOutPercentages() {
    World world =
        new World(
            Manifests.group(
                "gang",
                "minMember: 1, minResources: {%s: 50, %s: 1}"
                    .formatted(NAMES.percentage(), NAMES.number())));

    assertThat(world.lastGroup().minResources().amounts()).containsOnlyKeys(NAMES.number());
  }

  /** A container for each list of limits, whose names lack their common start. */
  private static Pod asking(String... containers) {
    String listed =
        IntStream.range(0, containers.length)
            .mapToObj(index -> {
              String limits = containers[index].replaceAll("([a-z-]+):", "volcano.sh/vgpu-$1:");
              return "{name: c%d, resources: {limits: {%s}, requests: {%s}}}"
                  .formatted(index, limits, limits);
            })
            .collect(Collectors.joining(", "));
    return Manifests.pod("containers: [%s]".formatted(listed));
  }

  private static Pod bound(Pod pod, String grants) {
    pod.getSpec().setNodeName("node");
    return Manifests.annotated(pod, VgpuNames.GRANTS, grants);
  }

  private static Node gpuNode(String name, String register) {
    return Manifests.annotated(Manifests.node(name, "name: " + name), VgpuNames.REGISTER, register);
  }
}
