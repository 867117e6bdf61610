package io.merapi.translate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.vgpu.GpuMode;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.CardCut;
import io.merapi.engine.spec.CardProfile;
import io.merapi.engine.spec.CardShare;
import io.merapi.engine.spec.CardSpec;
import io.merapi.engine.spec.NodeCards;
import io.merapi.engine.spec.PodSpec;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MigReadingTest {
  private static final VgpuResources NAMES = VgpuResources.DEFAULT;
  private static final String CUT = "GPU-a,4,12288,NVIDIA-Unheard Of,true,mig:";
  private static final String SHARED = "GPU-b,10,12288,NVIDIA-NVIDIA A30,true,hami-core:";
  private static final String LAYOUTS =
      """
      {"blocked": {"GPU-a": [0, 3]}, "groups": [{"cards": ["GPU-a"], "memoryFactor": 2, "geometries": [], "profiles": [
        {"name": "4g.24gb", "mebibytes": 24064, "computeSlices": 4, "memorySlices": 4, "most": 1, "starts": [0]},
        {"name": "1g.6gb+me", "mebibytes": 5952, "computeSlices": 1, "memorySlices": 1, "most": 1, "starts": [0, 1, 2, 3]},
        {"name": "1g.6gb", "mebibytes": 5952, "computeSlices": 1, "memorySlices": 1, "most": 4, "starts": [3, 2, 1, 0]}]}]}
      """;

  @Test
  void aModelThatNoTableListsIsCutAsItsNodeSays() {
    World world = new World(migNode("node"));

    CardSpec card = cardsIn(world).cards().getFirst();
    assertThat(card.healthy()).isTrue();
    assertThat(card.blocked()).isEqualTo(0b1001);
    assertThat(card.layout().slices()).isEqualTo(4);
    assertThat(card.layout().profiles())
        .containsExactly(
            new CardProfile("1g.6gb", 2976, 25, 1, 4, List.of(0, 1, 2, 3)),
            new CardProfile("4g.24gb", 12_032, 100, 4, 1, List.of(0)));
    assertThat(world.messages()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"groups": [}                 | cannot be read
          {"groups": [], "blocked": {}} | lacks cards
          """)
  void aCardWithoutALayoutIsNotUsedAndTheOthersAre(String layouts, String words) {
    World world =
        new World(Manifests.annotated(node("node", CUT + SHARED), VgpuNames.MIG_LAYOUTS, layouts));

    assertThat(cardsIn(world).cards()).extracting(CardSpec::healthy).containsExactly(false, true);
    assertThat(world.messages()).singleElement().asString().contains(VgpuNames.MIG_LAYOUTS, words);
  }

  @ParameterizedTest
  @CsvSource({"mig, true, false", "vgpu, false, true", "dra, false, false", ", false, true"})
  void onlyTheCardsOfTheLabelledModeAreUsedAndNoneHasFailed(
      String mode, boolean cut, boolean shared) {
    Node node = Manifests.annotated(migNode("node"), VgpuNames.REGISTER, CUT + SHARED);
    node.getMetadata().getLabels().compute(GpuMode.LABEL, (_, _) -> mode);

    NodeCards cards = cardsIn(new World(node));

    assertThat(cards.cards()).extracting(CardSpec::healthy).containsExactly(cut, shared);
    assertThat(cards.cards()).extracting(CardSpec::fault).containsOnlyNulls();
    assertThat(cards.problem())
        .isEqualTo("its merapi.io/gpu-mode is " + (mode == null ? "absent" : mode));
  }

  @ParameterizedTest
  @CsvSource({"mig, 2976, 25", "hami-core, 100, 10", ", 100, 10"})
  void aWaitingPodCountsAsTheLeastThatItCouldBeGiven(String mode, long memory, long cores) {
    Pod pod = mode == null ? pod() : Manifests.annotated(pod(), VgpuNames.MODE, mode);

    assertThat(World.inEveryOrder(pod, migNode("cut"), node("shared", SHARED)))
        .allSatisfy(world ->
            assertThat(amountsOf(world.lastPod()))
                .contains(entry(NAMES.memory(), memory), entry(NAMES.cores(), cores)));
  }

  @Test
  void aWaitingPodIsDescribedAgainOnlyWhenTheKindsOfCardChange() {
    Node shared = node("shared", SHARED);
    World world = new World(migNode("cut"), shared, pod());

    world.put(migNode("alike"));
    assertThat(world.all(Event.PutPod.class)).hasSize(1);

    world.remove(shared);
    assertThat(amountsOf(world.lastPod())).containsEntry(NAMES.memory(), 2976L);
  }

  @Test
  void aBoundPodIsChargedWhatWasCut() {
    String grant = "GPU-a[1g.6gb@2-2],NVIDIA,2976,25:";
    Pod pod = Manifests.annotated(pod(), VgpuNames.GRANTS, grant);
    pod.getSpec().setNodeName("node");

    PodSpec spec = new World(pod).lastPod();

    assertThat(spec.grant().shares())
        .containsExactly(new CardShare("GPU-a", 2976, 25, new CardCut("1g.6gb", 2, 1)));
    assertThat(amountsOf(spec)).contains(entry(NAMES.memory(), 2976L), entry(NAMES.cores(), 25L));
    assertThat(GrantFormat.annotationsOf(spec.grant(), "node"))
        .containsEntry(VgpuNames.GRANTS, grant);
  }

  private static Pod pod() {
    String amounts =
        "%s: 1, %s: 100, %s: 10".formatted(NAMES.number(), NAMES.memory(), NAMES.cores());
    return Manifests.pod(
        "containers: [{name: main, resources: {limits: {%s}, requests: {%<s}}}]"
            .formatted(amounts));
  }

  private static Node migNode(String name) {
    Node node = Manifests.annotated(node(name, CUT), VgpuNames.MIG_LAYOUTS, LAYOUTS);
    node.getMetadata().getLabels().put(GpuMode.LABEL, GpuMode.MIG);
    return node;
  }

  private static Node node(String name, String register) {
    return Manifests.annotated(Manifests.node(name, "name: " + name), VgpuNames.REGISTER, register);
  }

  private static NodeCards cardsIn(World world) {
    return world.all(Event.PutNode.class).getLast().node().cards();
  }

  private static Map<String, Long> amountsOf(PodSpec pod) {
    return pod.shape().request().amounts();
  }
}
