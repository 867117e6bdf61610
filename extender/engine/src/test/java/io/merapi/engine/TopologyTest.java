package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.TopologyWish;
import io.merapi.engine.world.Racks;
import io.merapi.engine.world.World;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TopologyTest {
  private static final String NODE = "gpu=8";

  private final World world = new World();
  private final Racks racks = new Racks(world);

  @Test
  void aGangTakesTheTightestRackSoThatTheLargeOneStaysWhole() {
    racks.of(4, 1, 2, 3);
    assertThat(racks.place(gang("pair").pods(2, NODE).withinTier(1))).containsOnly("c");
    assertThat(racks.place(gang("quartet").pods(4, NODE).withinTier(1))).containsOnly("a");
  }

  @Test
  void theLowestTierWinsOverATighterDomainAboveIt() {
    racks.of(1, 1, 8);
    racks.spine("spine", "a", "b");
    assertThat(racks.place(gang("train").pods(2, NODE).withinTier(2))).containsOnly("c");
  }

  @Test
  void aGangTooLargeForARackTouchesAsFewRacksOfOneSpineAsItCan() {
    racks.of(1, 4, 2, 3, 5);
    racks.spine("spine", "a", "b", "c", "d");
    assertThat(racks.place(gang("train").pods(6, NODE).withinTier(2))).containsOnly("b", "c");
  }

  @Test
  void freeGpusThatAreScatteredDoNotMakeARackFit() {
    racks.of(2, 3);
    world.stranger("one", pod("gpu=4").runningOn("a-0"));
    world.stranger("two", pod("gpu=4").runningOn("a-1"));
    assertThat(racks.place(gang("train").pods(1, NODE).withinTier(1))).containsOnly("b");
  }

  @Test
  void aGangWaitsRatherThanCrossItsTierAndIsToldTheClosestMiss() {
    racks.of(2, 3);
    assertThat(racks.place(gang("train").pods(4, NODE).withinTier(1))).isEmpty();
    assertThat(world.reason("train"))
        .isEqualTo(
            "no HyperNode of tier 1 or lower has room; in the closest, the gang needs 32 nvidia.com/gpu, but b has 24 free");

    world.rack("b", 4, NODE);
    world.runFor(0);
    assertThat(racks.racksOf("train")).containsOnly("b");
  }

  @Test
  void withNoHyperNodeAHardGangWaits() {
    world.node("node", NODE);
    assertThat(racks.place(gang("train").pods(1, NODE).withinTier(1))).isEmpty();
    assertThat(world.reason("train")).endsWith("tier 1 or lower, and there is none");
  }

  @Test
  void aTierNameActsLikeItsNumber() {
    racks.of(1, 1);
    racks.spine("spine", "a", "b");
    assertThat(
            racks.place(
                gang("rack").pods(2, NODE).topology(new TopologyWish(true, null, "tier-1"))))
        .isEmpty();
    assertThat(
            racks.place(
                gang("typo").pods(2, NODE).topology(new TopologyWish(true, null, "teir-2"))))
        .isEmpty();
    assertThat(world.reason("typo")).isEqualTo("no HyperNode has the tier name teir-2");
    assertThat(
            racks.place(
                gang("spine").pods(2, NODE).topology(new TopologyWish(true, null, "tier-2"))))
        .containsOnly("a", "b");
  }

  @Test
  void aSoftGangStaysCloseIfItCanAndSpreadsIfItMust() {
    racks.of(1, 2, 1);
    TopologyWish soft = new TopologyWish(false, 1, null);
    assertThat(racks.place(gang("first").pods(2, NODE).topology(soft))).containsOnly("b");
    assertThat(racks.place(gang("second").pods(2, NODE).topology(soft))).containsOnly("a", "c");
  }

  @Test
  void aReplacementWaitsForItsOwnRack() {
    racks.of(2, 4);
    racks.place(gang("train").pods(2, NODE).withinTier(1));
    String node = world.nodeOf("train-1");
    world.delete("train-1");
    world.stranger("squatter", pod(NODE).runningOn(node));
    world.put(pod(NODE).build("replacement", "train"));
    world.settle();
    assertThat(world.podReason("replacement"))
        .startsWith("the gang must stay in HyperNode a with its other members");

    world.delete("squatter");
    world.runFor(0);
    assertThat(world.nodeOf("replacement")).isEqualTo(node);
  }

  @Test
  void theMinimumGoesWhereTheExtraMembersCanFollow() {
    racks.of(1, 5, 3);
    assertThat(racks.place(gang("elastic").pods(3, NODE).minMember(1).withinTier(1)))
        .containsExactly("c", "c", "c");
    assertThat(racks.place(gang("greedy").pods(9, NODE).minMember(1).withinTier(1)))
        .hasSize(5)
        .containsOnly("b");
  }

  @Test
  void aCycleIsReportedWhereItClosesAndTheRestOfTheTreeWorks() {
    racks.of(1, 1);
    racks.spine("spine", "a", "b");
    world.domain("a", 1, Set.of("a-0"), Set.of("spine"));
    assertThat(racks.place(gang("train").pods(2, NODE).withinTier(2))).containsOnly("a", "b");
    assertThat(world.store().domainReports.values())
        .containsExactly(
            new Decision.DomainReport(
                "a", 1, List.of("member spine is ignored: it forms a cycle back to a")),
            new Decision.DomainReport("b", 1, List.of()),
            new Decision.DomainReport("spine", 2, List.of()));
  }

  @Test
  void aMemberWithTwoParentsStaysWithTheOlderUntilThatGoes() {
    racks.of(2);
    racks.spine("spine", "a");
    world.domain("newer", 1, Set.of("a-0"), Set.of());
    racks.spine("newer-spine", "a");
    assertThat(racks.place(gang("train").pods(2, NODE).withinTier(1))).containsExactly("a", "a");
    assertThat(faultsOf("newer")).containsExactly("node a-0 has two parents, and stays under a");
    assertThat(faultsOf("newer-spine"))
        .containsExactly("HyperNode a has two parents, and stays under spine");

    world.apply(new Event.RemoveDomain("a"));
    world.settle();
    assertThat(world.store().domainReports.get("newer"))
        .isEqualTo(new Decision.DomainReport("newer", 1, List.of()));
  }

  @Test
  void aPlanIsMadeAgainIfTheRackIsSplitBeforeItIsBound() {
    racks.of(2, 3);
    world.submit(gang("train").pods(2, NODE).withinTier(1));
    world.decide();
    world.domain("a", 1, Set.of("a-0"), Set.of());
    world.settle();
    assertThat(racks.racksOf("train")).containsOnly("b");
  }

  @Test
  void aMemberCountsTowardItsGangsSpanUntilItsEvictionIsCarriedOut() {
    racks.of(2);
    world.start(gang("train").pods(3, NODE).minMember(1).withinTier(1));
    String surplusNode = world.nodeOf("train-1");
    world.node("spare", NODE);
    world.domain("a", 1, Set.of(world.nodeOf("train-0"), "spare"), Set.of());
    world.evictor().refuse(_ -> true);

    world.start(gang("other").pods(1, pod(NODE).selecting("host=" + surplusNode)));

    assertThat(world.nodesOf("train")).hasSize(2);
  }

  @Test
  void aDriverStartsOnlyInARackThatHasItsGangsMinResourcesFree() {
    racks.of(1, 2);
    world.node("a-0", "cpu=1,gpu=8");
    world.node("b-0", "cpu=1,gpu=8");
    world.stranger("other", pod(NODE).runningOn("b-1"));
    assertThat(racks.place(gang("spark").pods(1, "cpu=1").minResources("gpu=16").withinTier(1)))
        .isEmpty();
    assertThat(world.reason("spark"))
        .endsWith("the gang needs 16 nvidia.com/gpu, but a has 8 free");

    world.delete("other");
    world.runFor(0);
    assertThat(racks.racksOf("spark")).containsExactly("b");
  }

  @Test
  void aHyperNodeThatListsOnlyItselfDoesNotRaiseTheClustersTier() {
    racks.of(1, 1);
    world.domain("loop", 3, Set.of(), Set.of("loop"));
    assertThat(racks.place(gang("train").pods(2, NODE).withinTier(2))).containsOnly("a", "b");
  }

  @Test
  void ofTwoBrokenGangsTheOneWithLessChoiceIsRepairedFirst() {
    racks.of(1, 2, 1);
    racks.spine("spine", "a", "b", "c");
    world.submit(gang("wide").pods(1, pod(NODE).runningOn("a-0")).pods(1, NODE).withinTier(2));
    world.submit(gang("narrow").pods(1, pod(NODE).runningOn("b-0")).pods(1, NODE).withinTier(1));
    world.settle();
    assertThat(racks.racksOf("wide")).containsExactly("a", "c");
    assertThat(racks.racksOf("narrow")).containsExactly("b", "b");
  }

  private List<String> faultsOf(String domain) {
    return world.store().domainReports.get(domain).faults();
  }
}
