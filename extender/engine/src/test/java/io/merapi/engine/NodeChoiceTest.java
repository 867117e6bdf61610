package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static io.merapi.engine.world.QueueDraft.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.DomainPacking;
import io.merapi.engine.spec.NodeCards;
import io.merapi.engine.spec.NodeChoice;
import io.merapi.engine.spec.NodeChoice.Score;
import io.merapi.engine.spec.NodeGroups;
import io.merapi.engine.spec.NodePreference;
import io.merapi.engine.spec.NodeRule;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.Preferences;
import io.merapi.engine.spec.QueueSpec.Placement;
import io.merapi.engine.spec.ResourceStrategy;
import io.merapi.engine.spec.ResourceStrategy.Aim;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.spec.SpreadRule;
import io.merapi.engine.spec.TaskTopology;
import io.merapi.engine.world.GangDraft;
import io.merapi.engine.world.PodDraft;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.Shorthand;
import io.merapi.engine.world.World;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeChoiceTest {
  private static final NodePreference NONE = NodePreference.NONE;

  private final World world = new World();

  @ParameterizedTest
  @CsvSource({"1, 0, busy", "1, 2, idle", "3, 2, busy", "0, 0, busy"})
  void theHeavierOfPackingAndSpreadingWinsAndATieIsPacked(int most, int least, String node) {
    weigh(Map.of(Score.MOST_REQUESTED, most, Score.LEAST_REQUESTED, least));
    busyAndIdleNodes();
    assertThat(place(1, pod("cpu=1"))).containsExactly(node);
  }

  @ParameterizedTest
  @CsvSource({"cpu=1", "'gpu=1,pods=1'"})
  void leastRequestedSpreadsThePodsOfOneGang(String request) {
    weigh(Map.of(Score.LEAST_REQUESTED, 1));
    world.nodes("node", 3, "cpu=8,gpu=8,pods=110");
    assertThat(place(6, pod(request)))
        .containsExactly("node-0", "node-1", "node-2", "node-0", "node-1", "node-2");
  }

  @Test
  void balanceEvensOutCpuAndMemory() {
    weigh(Map.of(Score.BALANCED_RESOURCES, 1));
    world.node("a", "cpu=8,memory=8");
    world.node("b", "cpu=8,memory=8");
    world.stranger("computes", pod("cpu=4").runningOn("a"));
    world.stranger("remembers", pod("memory=2").runningOn("b"));
    assertThat(place(1, pod("cpu=3,memory=1"))).containsExactly("b");
  }

  @Test
  void aStrategyPacksOneResourceAndSpreadsAnother() {
    follow(Map.of("nvidia.com/*", new Aim(true, 2), "cpu", new Aim(false, 1)));
    world.nodes("node", 2, "cpu=8,gpu=8");
    assertThat(place(2, pod("cpu=1,gpu=1"))).containsOnly("node-0");
    assertThat(place(gang("web").pods(2, "cpu=1"))).containsOnly("node-1");
  }

  @Test
  void aPodsOwnStrategyReplacesTheConfiguredOne() {
    follow(Map.of("cpu", new Aim(true, 1)));
    busyAndIdleNodes();
    ResourceStrategy own = new ResourceStrategy(Map.of("cpu", new Aim(false, 1)));
    Preferences wishes =
        new Preferences(NONE, NONE, List.of(), List.of(), List.of(), own, NONE, false);
    assertThat(place(1, pod("cpu=1").preferring(wishes))).containsExactly("idle");
  }

  @Test
  void podsKeepOffTheNodesWithTheScarcestResources() {
    Map<String, Integer> scarce = Map.of("a/rare", 3, "a/common", 1);
    configure(Map.of(Score.SCARCE_RESOURCES, 1), ResourceStrategy.NONE, scarce, Map.of());
    world.node("a", "cpu=1,a/rare=1,a/common=1");
    world.node("b", "cpu=1,a/rare=1");
    world.node("c", "cpu=1,a/common=1");
    world.node("d", "cpu=1");
    assertThat(place(4, pod("cpu=1"))).containsExactly("d", "c", "b", "a");
  }

  @Test
  void cpuIsKeptForIdleGpusUntilTheyAreTaken() {
    Map<String, Resources> proportions = Map.of(Shorthand.GPU, Shorthand.resources("cpu=2"));
    configure(Map.of(), ResourceStrategy.NONE, Map.of(), proportions);
    world.node("node", "cpu=10,gpu=4");
    assertThat(place(gang("small").pods(2, "cpu=1"))).hasSize(2);
    assertThat(place(1, pod("cpu=1"))).isEmpty();
    assertThat(world.reason("gang"))
        .endsWith("1 node with cpu that is kept for idle nvidia.com/gpu");

    assertThat(place(gang("train").pods(1, "cpu=1,gpu=1"))).hasSize(1);
    assertThat(world.nodesOf("gang")).hasSize(1);
  }

  @Test
  void aPreferredNodeBeatsAFullerOneAndTheRestOverflow() {
    busyAndIdleNodes();
    assertThat(place(3, pod("cpu=4").preferring(liking("idle"))))
        .containsExactly("idle", "idle", "busy");
  }

  @ParameterizedTest
  @CsvSource({"40, busy", "60, idle"})
  void pointsAreWeighedAgainstAHundredForAFullNode(double points, String node) {
    busyAndIdleNodes();
    Preferences wishes = Preferences.NONE.withPoints(it -> it.name().equals("idle") ? points : 0);
    assertThat(place(1, pod("cpu=1").preferring(wishes))).containsExactly(node);
  }

  @Test
  void aNodeThatHasTheImageIsPreferred() {
    weigh(Map.of(Score.IMAGE_LOCALITY, 1));
    world.node("a", "cpu=8");
    put("b", "cpu=8", NodeSpec.Drawbacks.NONE, Map.of("model:1", 900L << 20));
    Preferences wishes =
        new Preferences(NONE, NONE, List.of("model:1"), List.of(), List.of(), null, NONE, false);
    assertThat(place(1, pod("cpu=1").preferring(wishes))).containsExactly("b");
  }

  @Test
  void podsThatWouldRatherNotMeetShareNodesOnlyWhenTheyMust() {
    world.nodes("node", 2, "cpu=8");
    Preferences.Company apart = new Preferences.Company(PodDraft.term("app=a", Shorthand.HOST), -1);
    PodDraft shy =
        pod("cpu=1").labelled("app=a").preferring(Preferences.forCompany(List.of(apart)));
    assertThat(place(4, shy)).containsExactly("node-0", "node-1", "node-0", "node-1");
  }

  @Test
  void softSpreadStaysEvenAgainstPackingAndAvoidsNodesWithoutTheLabel() {
    world.node("east", "cpu=64", "zone=east");
    world.node("nowhere", "cpu=64");
    world.node("west", "cpu=64", "zone=west");
    world.stranger("load", pod("cpu=40").runningOn("east"));
    SpreadRule even = new SpreadRule(PodDraft.term("app=a", "zone"), NodeRule.ANY_NODE, 1, 1);
    Preferences wishes =
        new Preferences(NONE, NONE, List.of(), List.of(), List.of(even), null, NONE, false);
    List<String> nodes = place(40, pod("cpu=1").labelled("app=a").preferring(wishes));
    assertThat(Collections.frequency(nodes, "east")).isEqualTo(20);
    assertThat(Collections.frequency(nodes, "west")).isEqualTo(20);
  }

  @ParameterizedTest
  @CsvSource({"cpu=1", "pods=1"})
  void aQueueThatSpreadsOverridesPackingForItsChildrenToo(String request) {
    world.put(queue("root").placement(Placement.SPREAD));
    world.nodes("node", 3, "cpu=8,pods=110");
    assertThat(place(3, pod(request))).doesNotHaveDuplicates().hasSize(3);
  }

  @Test
  void aQueueThatPacksOverridesItsParentAndTheConfiguration() {
    weigh(Map.of(Score.LEAST_REQUESTED, 5));
    world.put(queue("root").placement(Placement.SPREAD));
    world.put(queue("default").placement(Placement.PACK));
    busyAndIdleNodes();
    assertThat(place(2, pod("cpu=1"))).containsOnly("busy");
  }

  @Test
  void nodeGroupsGoRequiredThenPreferredInOrderThenAvoidedWhateverThePodLikes() {
    world.put(queue("default").requiring("d").preferring("c", "b").avoiding("a"));
    for (String name : List.of("a", "b", "c", "d")) {
      world.node(name, "cpu=1", NodeGroups.LABEL + "=" + name);
    }
    assertThat(place(4, pod("cpu=1").preferring(liking("a")))).containsExactly("d", "c", "b", "a");
  }

  @Test
  void aMinimumKeepsOffSpotNodesAndSurplusSeeksThem() {
    spotNode("a-spot");
    world.node("b-firm", "gpu=8");
    assertThat(place(gang("gang").pods(4, "gpu=1").minMember(2)))
        .containsExactly("b-firm", "b-firm", "a-spot", "a-spot");
  }

  @Test
  void aMinimumTakesSpotNodesWhenItAsksForThemOrMust() {
    spotNode("spot");
    world.node("firm", "gpu=8");
    assertThat(place(1, pod("gpu=1").preferring(liking("spot")))).containsExactly("spot");
    assertThat(place(gang("large").pods(2, "gpu=7"))).containsExactly("firm", "spot");
  }

  @Test
  void eachParameterServerGetsANodeAndItsPartOfTheWorkers() {
    world.node("a-small", "cpu=2");
    world.nodes("node", 3, "cpu=16");
    GangDraft gang =
        gang("gang").pods(4, pod("cpu=2").role("worker")).pods(2, pod("cpu=1").role("ps"));
    gang.tasks(new TaskTopology(List.of(Set.of("ps", "worker")), List.of(Set.of("ps")), List.of()));
    assertThat(place(gang))
        .containsExactly("node-0", "node-0", "node-1", "node-1", "node-0", "node-1");
  }

  @Test
  void aTaskThatKeepsTogetherStartsWhereAllOfItFits() {
    busyAndIdleNodes();
    TaskTopology together = new TaskTopology(List.of(Set.of("worker")), List.of(), List.of());
    assertThat(place(gang("gang").pods(6, pod("cpu=1").role("worker")).tasks(together)))
        .containsOnly("idle");
  }

  @Test
  void theTaskOrderSaysWhoIsInTheMinimum() {
    world.node("node", "cpu=1");
    GangDraft gang = gang("gang").pods(1, pod("cpu=1").role("a")).pods(1, pod("cpu=1").role("b"));
    place(gang.minMember(1).tasks(new TaskTopology(List.of(), List.of(), List.of("b"))));
    assertThat(world.nodeOf("gang-1")).isEqualTo("node");
  }

  @Test
  void aPreferenceChoosesAmongDomainsOfOneTier() {
    world.rack("tight", 1, "gpu=8");
    world.rack("roomy", 3, "gpu=8");
    PodDraft fussy = pod("gpu=8").preferring(liking("roomy-2"));
    assertThat(place(gang("gang").pods(1, fussy).withinTier(1))).containsExactly("roomy-2");
  }

  @Test
  void closenessComesBeforeAPreference() {
    world.rack("large", 2, "gpu=8");
    world.rack("small", 1, "gpu=8");
    world.domain("spine", 2, Set.of(), Set.of("large", "small"));
    PodDraft fussy = pod("gpu=8").preferring(liking("small-0"));
    assertThat(place(gang("gang").pods(2, fussy).withinTier(2)))
        .containsExactly("large-0", "large-1");
  }

  @Test
  void aPreferenceThatWouldStrandAMemberYieldsAndTheOthersStillCount() {
    world.node("only", "cpu=4", "disk=fast");
    world.nodes("other", 3, "cpu=4");
    GangDraft gang =
        gang("gang")
            .pods(1, pod("cpu=4").preferring(liking("only")).role("first"))
            .pods(1, pod("cpu=3").selecting("disk=fast"))
            .pods(1, pod("cpu=2").preferring(liking("other-2")))
            .tasks(new TaskTopology(List.of(), List.of(), List.of("first")));
    assertThat(place(gang)).containsExactly("other-0", "only", "other-2");
  }

  @Test
  void aQueueThatSpreadsEvictsNoMoreThanOneThatPacks() {
    world.put(queue("default").placement(Placement.SPREAD));
    world.nodes("node", 2, "cpu=2");
    place(gang("old").pods(1, "cpu=2"));
    place(gang("young").pods(1, "cpu=2"));
    assertThat(place(gang("urgent").pods(2, "cpu=1").priority(10))).hasSize(2);
    assertThat(world.evictor().evicted()).hasSize(1);
  }

  @Test
  void preferencesNeverChangeWhetherAGangStarts() {
    int started = 0;
    for (int seed = 0; seed < 200; seed++) {
      boolean starts = startsOnRandomCluster(seed, false);
      assertThat(startsOnRandomCluster(seed, true)).as("seed %d", seed).isEqualTo(starts);
      started += starts ? 1 : 0;
    }
    assertThat(started).isBetween(40, 160);
  }

  @Test
  void whereOnlyAmountsAndDrawbacksMatterLikeNodesAreScoredOnce() {
    weigh(Map.of(Score.LEAST_REQUESTED, 1, Score.SOFT_TAINTS, 3));
    world.nodes("node", 1000, "cpu=8");
    NodeSpec.Taint old = new NodeSpec.Taint("old", "", "PreferNoSchedule");
    put("a-old", "cpu=8", new NodeSpec.Drawbacks(false, List.of(old)), Map.of());
    List<String> scored = new ArrayList<>();
    NodePreference taints =
        node -> {
          scored.add(node.name());
          return node.drawbacks().softTaints().size();
        };
    Preferences wishes =
        new Preferences(NONE, taints, List.of(), List.of(), List.of(), null, NONE, false);
    assertThat(place(3, pod("cpu=1").preferring(wishes)))
        .containsExactly("node-0", "node-1", "node-10");
    assertThat(scored).hasSizeLessThan(10);
  }

  private static boolean startsOnRandomCluster(int seed, boolean withPreferences) {
    Random random = new Random(seed);
    World world = new World();
    world.put(queue("default").placement(withPreferences ? Placement.SPREAD : Placement.PACK));
    for (int node = 0; node < 5; node++) {
      world.node("node-" + node, "cpu=" + random.nextInt(3, 9), "zone=" + random.nextInt(2));
    }
    GangDraft gang = gang("gang");
    for (int task = 0; task < 4; task++) {
      PodDraft pod = pod("cpu=" + random.nextInt(1, 5)).labelled("task=" + task);
      switch (random.nextInt(6)) {
        case 0 -> pod.avoiding("task=" + task, Shorthand.HOST);
        case 1 -> pod.near("task=" + task, "zone");
        case 2 -> pod.spreading("task=" + task, "zone", 1);
        default -> {}
      }
      Preferences wishes = liking("node-" + random.nextInt(5));
      gang.pods(random.nextInt(1, 4), withPreferences ? pod.preferring(wishes) : pod);
    }
    world.submit(gang);
    world.decide();
    return !world.scheduler().nominated().isEmpty();
  }

  private static Preferences liking(String node) {
    NodePreference affinity = it -> it.name().equals(node) ? 1 : 0;
    return new Preferences(affinity, NONE, List.of(), List.of(), List.of(), null, NONE, false);
  }

  private void busyAndIdleNodes() {
    world.node("busy", "cpu=8");
    world.node("idle", "cpu=8");
    world.stranger("load", pod("cpu=4").runningOn("busy"));
  }

  private void spotNode(String name) {
    put(name, "gpu=8", new NodeSpec.Drawbacks(true, List.of()), Map.of());
  }

  private void put(
      String name, String size, NodeSpec.Drawbacks drawbacks, Map<String, Long> images) {
    world.apply(
        new Event.PutNode(
            new NodeSpec(
                name,
                Map.of(),
                List.of(),
                Shorthand.resources(size),
                drawbacks,
                images,
                NodeCards.NONE)));
  }

  private void weigh(Map<Score, Integer> weights) {
    configure(weights, ResourceStrategy.NONE, Map.of(), Map.of());
  }

  private void follow(Map<String, Aim> aims) {
    configure(Map.of(Score.RESOURCE_STRATEGY, 10), new ResourceStrategy(aims), Map.of(), Map.of());
  }

  private void configure(
      Map<Score, Integer> weights,
      ResourceStrategy strategy,
      Map<String, Integer> scarce,
      Map<String, Resources> proportions) {
    world.configure(
        PolicyDraft.shipped()
            .nodeChoice(
                new NodeChoice(
                    weights,
                    Map.of(),
                    false,
                    strategy,
                    scarce,
                    proportions,
                    DomainPacking.DEFAULT,
                    false)));
  }

  private List<String> place(int count, PodDraft pod) {
    return place(gang("gang").pods(count, pod));
  }

  private List<String> place(GangDraft gang) {
    world.submit(gang);
    world.settle();
    return world.nodesOf(gang.name());
  }
}
