package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.spec.TopologyWish;
import io.merapi.engine.world.GangDraft;
import io.merapi.engine.world.Racks;
import io.merapi.engine.world.World;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SubGroupTest {
  private static final String NODE = "gpu=8";
  private static final TopologyWish ONE_RACK = new TopologyWish(true, 1, null);
  private static final TopologyWish SOFT = new TopologyWish(false, null, null);

  private final World world = new World();
  private final Racks racks = new Racks(world);

  @Test
  void eachPartitionHasItsOwnRackInsideTheJobsSpine() {
    racks.of(3, 1, 2, 3, 2);
    racks.spine("left", "a", "b");
    racks.spine("right", "c", "d", "e");

    assertThat(racks.place(job("train", 2, 2).withinTier(2))).containsExactly("c", "c", "e", "e");
  }

  @Test
  void partitionsShareARackThatHoldsThemAll() {
    racks.of(2, 2, 6);
    racks.spine("spine", "a", "b", "c");

    assertThat(racks.place(job("train", 3, 2).withinTier(2))).containsOnly("c");
  }

  @Test
  void partitionsTakeAsFewSpinesAsTheyCan() {
    racks.of(2, 2, 2, 2, 2);
    racks.spine("small", "a");
    racks.spine("middle", "b", "d");
    racks.spine("other", "c", "e");

    assertThat(racks.place(job("train", 4, 2).topology(SOFT)))
        .containsExactly("b", "b", "d", "d", "c", "c", "e", "e");
  }

  @Test
  void aJobWaitsRatherThanSplitAPartitionAndIsToldWhich() {
    racks.of(3, 1);
    racks.spine("spine", "a", "b");

    assertThat(racks.place(job("train", 2, 2).withinTier(2))).isEmpty();
    assertThat(world.reason("train"))
        .isEqualTo(
            "1 of 2 subgroups fit in spine, and then no HyperNode of tier 1 or lower has room; in the closest, subgroup part/1 needs 16 nvidia.com/gpu, but a has 8 free");

    world.rack("b", 2, NODE);
    world.runFor(0);
    assertThat(racks.racksOf("train")).containsExactlyInAnyOrder("a", "a", "b", "b");
  }

  @Test
  void aSoftPartitionIsSplitOnlyIfItMustBe() {
    racks.of(3, 1);
    GangDraft gang =
        gang("train").subGroups("part", 2, 0, SOFT).partitions("part", 2, 2, pod(NODE));

    assertThat(racks.place(gang))
        .containsExactlyInAnyOrder("a", "a", "a", "b")
        .startsWith("a", "a");
  }

  @Test
  void aLauncherThatNeedsOneRackMovesThePartitionToAnother() {
    racks.of(2, 3);
    GangDraft gang = job("train", 1, 2).pods(1, pod(NODE).selecting("host=a-0"));

    assertThat(racks.place(gang)).containsExactly("b", "b", "a");
  }

  @Test
  void subgroupsStartWholeEvenWhereTheMinimumEndsInsideOne() {
    racks.of(5);

    assertThat(racks.place(job("train", 3, 2).minMember(3))).hasSize(4);
    assertThat(world.podReason("train-5"))
        .isEqualTo("an extra subgroup needs 16 nvidia.com/gpu, but the cluster has 8 free");

    world.rack("b", 2, NODE);
    world.runFor(0);
    assertThat(racks.racksOf("train")).containsExactly("a", "a", "a", "a", "b", "b");
  }

  @Test
  void noSubgroupStartsUntilTheLeastNumberCan() {
    racks.of(3);
    GangDraft gang =
        gang("serve")
            .minMember(1)
            .subGroups("part", 2, 2, null)
            .partitions("part", 2, 2, pod(NODE));

    assertThat(racks.place(gang)).isEmpty();
    assertThat(world.reason("serve"))
        .isEqualTo("the gang needs 32 nvidia.com/gpu, but the cluster has 24 free");
  }

  @Test
  void missingPodsAndSubgroupsAreNamed() {
    racks.of(8);

    racks.place(
        gang("short")
            .minMember(1)
            .subGroups("part", 3, 0, null)
            .partitions("part", 1, 2, pod(NODE)));
    racks.place(
        gang("few").minMember(1).subGroups("part", 2, 3, null).partitions("part", 2, 2, pod(NODE)));
    racks.place(job("extra", 1, 2).minMember(2).pods(1, pod(NODE).labelled("part=7")));

    assertThat(world.reason("short"))
        .isEqualTo("subgroup part/0 has 2 of the 3 pods that it needs");
    assertThat(world.reason("few"))
        .isEqualTo("the gang has 2 of the 3 whole subgroups of part that it needs");
    assertThat(world.podReason("extra-2"))
        .isEqualTo("subgroup part/7 has 1 of the 2 pods that it needs");
    assertThat(world.nodesOf("extra")).hasSize(2);
  }

  @Test
  void aSubgroupsUnknownTierNameIsReported() {
    racks.of(2);

    racks.place(
        gang("train")
            .subGroups("part", 2, 0, new TopologyWish(true, null, "rak"))
            .partitions("part", 1, 2, pod(NODE)));

    assertThat(world.reason("train")).isEqualTo("no HyperNode has the tier name rak");
  }

  @Test
  void aReplacementWaitsForItsPartitionsRack() {
    racks.of(2, 3);
    racks.spine("spine", "a", "b");
    racks.place(job("train", 2, 2).withinTier(2));

    takeTheNodeOf(podOn("a-0"));
    assertThat(world.reason("train")).contains("must stay in HyperNode a with its other members");

    world.delete("squatter");
    world.runFor(0);
    assertThat(racks.racksOf("train")).containsExactlyInAnyOrder("a", "a", "b", "b");
  }

  @Test
  void aSurplusSubgroupThatCannotBeRepairedMovesWholeAndTheRestRunOn() {
    racks.of(2, 2, 3);
    racks.place(job("serve", 2, 2).minMember(2));
    List<String> others = List.of(podOn("b-0"), podOn("b-1"));

    takeTheNodeOf(podOn("a-0"));
    assertThat(racks.racksOf("serve")).containsExactlyInAnyOrder("a", "b", "b");

    world.settle();
    assertThat(racks.racksOf("serve")).containsExactlyInAnyOrder("b", "b", "c", "c");
    assertThat(List.of(podOn("b-0"), podOn("b-1"))).isEqualTo(others);
  }

  @Test
  void aSurplusSubgroupIsEvictedWholeThoughOneNodeWouldDo() {
    racks.of(2, 2);
    racks.place(job("serve", 2, 2).minMember(2));

    racks.place(gang("urgent").pods(1, NODE));

    assertThat(world.nodesOf("urgent")).hasSize(1);
    assertThat(racks.racksOf("serve")).hasSize(2).containsOnly(racks.racksOf("serve").getFirst());
  }

  @Test
  void evictionMakesRoomForWholePartitions() {
    racks.of(2, 2, 2);
    world.start(gang("low").pods(1, pod(NODE).runningOn("a-0")));
    world.start(gang("kept").pods(1, pod(NODE).runningOn("b-0")).notPreemptable());

    assertThat(racks.place(job("train", 2, 2).priority(1)))
        .containsExactlyInAnyOrder("a", "a", "c", "c");
  }

  @Test
  void aPlanIsMadeAgainIfAPodChangesItsSubgroup() {
    racks.of(2, 2);
    world.submit(job("train", 2, 2));
    world.decide();

    world.put(pod(NODE).labelled("part=1").build("train-0", "train"));
    world.put(pod(NODE).labelled("part=0").build("train-3", "train"));
    world.settle();

    List<String> placed = racks.racksOf("train");
    assertThat(placed.get(0)).isEqualTo(placed.get(2)).isNotEqualTo(placed.get(1));
  }

  @Test
  void anExtraMemberOfANeededSubgroupIsEvictedAloneAndItsJobRunsOn() {
    racks.of(3);
    racks.place(
        gang("train")
            .minMember(2)
            .subGroups("part", 2, 0, null)
            .partitions("part", 1, 3, pod(NODE)));
    racks.place(gang("urgent").pods(1, NODE).priority(1));
    assertThat(world.nodesOf("urgent")).hasSize(1);
    assertThat(world.nodesOf("train")).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 4})
  void aSubgroupGoesWhereItsExtraMembersCanFollow(int minMember) {
    racks.of(2, 2, 3, 3);
    GangDraft gang =
        gang("train").subGroups("part", 2, 0, ONE_RACK).partitions("part", 2, 3, pod(NODE));
    assertThat(racks.place(gang.minMember(minMember)))
        .containsExactly("c", "c", "c", "d", "d", "d");
  }

  @Test
  void aSurplusSubgroupThatARestartCaughtHalfBoundIsFinishedBeforeItsRivalStarts() {
    racks.of(2, 2);
    world.submit(halfBound());
    world.submit(gang("rival").pods(1, NODE).neverPreempting());
    world.restart();
    world.settle();
    assertThat(racks.racksOf("serve")).containsExactly("a", "a", "b", "b");
  }

  @Test
  void aRepairThatFindsNoRoomTakesNoOtherSubgroupAheadInLine() {
    racks.of(2, 1, 2);
    world.submit(halfBound().pods(2, pod(NODE).labelled("part=2")));
    racks.place(gang("rival").pods(2, NODE).neverPreempting());
    assertThat(racks.racksOf("rival")).containsExactly("c", "c");
  }

  @Test
  void ranksRunOnAcrossSubgroupsThatHaveNoWish() {
    racks.of(4);
    GangDraft gang = gang("train").subGroups("part", 2, 0, null);
    IntStream.of(2, 3, 0, 1)
        .forEach(rank -> gang.pods(1, pod(NODE).labelled("part=" + rank / 2).rank(rank)));
    racks.place(gang);
    assertThat(world.nodesOf("train")).containsExactly("a-2", "a-3", "a-0", "a-1");
  }

  @Test
  void theLargestFiguresOnlyMakeAGangWait() {
    racks.of(2);
    int most = Integer.MAX_VALUE;
    racks.place(
        gang("huge")
            .subGroups("part", most, most, ONE_RACK)
            .subGroups("other", most, most, null)
            .partitions("part", 1, 2, pod(NODE)));
    assertThat(world.reason("huge"))
        .isEqualTo("subgroup part/0 has 2 of the 2147483647 pods that it needs");
    assertThat(racks.place(gang("next").pods(2, NODE))).hasSize(2);
  }

  @Test
  void eachOfSeveralPoliciesGetsItsLeastNumberOfSubgroups() {
    racks.of(2, 2, 1);
    GangDraft gang =
        gang("serve")
            .minMember(1)
            .subGroups("prefill", 2, 1, ONE_RACK)
            .subGroups("decode", 2, 1, ONE_RACK)
            .partitions("prefill", 2, 2, pod(NODE))
            .partitions("decode", 2, 2, pod(NODE));
    racks.place(gang);
    assertThat(IntStream.range(0, 8).filter(index -> world.nodeOf("serve-" + index) != null))
        .containsExactly(0, 1, 4, 5);
  }

  /** Its second subgroup is surplus, and has one pod on b-0. */
  private static GangDraft halfBound() {
    GangDraft gang = gang("serve").minMember(2).subGroups("part", 2, 0, ONE_RACK);
    Stream.of("a-0", "a-1")
        .forEach(node -> gang.pods(1, pod(NODE).labelled("part=0").runningOn(node)));
    return gang.pods(1, pod(NODE).labelled("part=1").runningOn("b-0"))
        .pods(1, pod(NODE).labelled("part=1"));
  }

  private static GangDraft job(String name, int partitions, int size) {
    return gang(name)
        .subGroups("part", size, 0, ONE_RACK)
        .partitions("part", partitions, size, pod(NODE).controlled());
  }

  private String podOn(String node) {
    return world.store().pods.values().stream()
        .filter(pod -> node.equals(pod.node()))
        .findFirst()
        .orElseThrow()
        .ref()
        .uid();
  }

  private void takeTheNodeOf(String pod) {
    String node = world.nodeOf(pod);
    world.lose(pod);
    world.stranger("squatter", pod(NODE).runningOn(node));
    world.runFor(60_000);
  }
}
