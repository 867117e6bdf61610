package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.spec.DomainPacking;
import io.merapi.engine.spec.NodeChoice;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.spec.ResourceStrategy;
import io.merapi.engine.spec.TopologyWish;
import io.merapi.engine.world.GangDraft;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.QueueDraft;
import io.merapi.engine.world.Racks;
import io.merapi.engine.world.World;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where a gang goes, of all the places that its topology wish allows. */
class ClosenessTest {
  private static final String NODE = "gpu=8";
  private static final TopologyWish SOFT = new TopologyWish(false, null, null);

  private final World world = new World();
  private final Racks racks = new Racks(world);

  @Test
  void aSpineWithTwoRacksBeatsATighterOneWithFour() {
    racks.of(1, 1, 1, 1, 3, 3);
    racks.spine("scattered", "a", "b", "c", "d");
    racks.spine("dense", "e", "f");

    assertThat(racks.place(gang("train").pods(4, NODE).topology(SOFT))).containsOnly("e", "f");
  }

  @Test
  void acrossSpinesAGangLeavesTheScrapsOfTheRoomiest() {
    racks.of(4, 1, 1, 1, 4, 1);
    racks.spine("left", "a", "b", "c", "d");
    racks.spine("right", "e", "f");

    assertThat(racks.place(gang("train").pods(8, NODE).topology(SOFT))).containsOnly("a", "e");
  }

  @Test
  void aMasterGoesWithItsWorkersAndBesideTheFirst() {
    racks.of(1, 4, 4);
    GangDraft gang =
        gang("train").pods(1, pod(NODE).role("master")).pods(7, pod(NODE).role("worker"));

    assertThat(racks.place(gang.topology(SOFT)))
        .containsExactly("b", "b", "b", "b", "c", "c", "c", "c");
  }

  @Test
  void aReplacementReturnsToARackThatItsGangIsIn() {
    racks.of(3, 3, 1);
    racks.spine("spine", "a", "b", "c");
    racks.place(gang("train").pods(5, pod(NODE).controlled()).topology(SOFT));

    world.lose("train-4");
    world.settle();

    assertThat(racks.racksOf("train")).hasSize(5).containsOnly("a", "b");
  }

  @Test
  void ranksFollowTheirIndexAndNotTheirNames() {
    racks.of(2, 2);
    GangDraft gang = gang("train");
    IntStream.of(3, 0, 2, 1).forEach(rank -> gang.pods(1, pod(NODE).rank(rank)));

    racks.place(gang.topology(SOFT));

    assertThat(world.nodesOf("train")).containsExactly("b-1", "a-0", "b-0", "a-1");
  }

  @Test
  void ranksNeverLeaveANodeOrRackAndComeBack() {
    racks.of(11, 1, 2, 1);
    racks.spine("left", "a", "d");
    racks.spine("right", "b", "c");
    world.put(QueueDraft.queue("default").placement(QueueSpec.Placement.SPREAD));

    racks.place(gang("train").pods(30, "gpu=4"));

    List<String> nodes =
        IntStream.range(0, 30).mapToObj(rank -> world.nodeOf("train-" + rank)).toList();
    assertThat(nodes)
        .isEqualTo(
            Stream.concat(
                    IntStream.range(0, 11).mapToObj(index -> "a-" + index),
                    Stream.of("d-0", "b-0", "c-0", "c-1"))
                .flatMap(node -> Stream.of(node, node))
                .toList());
  }

  @Test
  void aPodWithNoWishFillsABrokenRackThoughAWholeOneIsInAFullerSpine() {
    racks.of(1, 8, 8, 8);
    racks.spine("full", "a", "b");
    racks.spine("empty", "c", "d");
    IntStream.range(0, 8)
        .forEach(index -> world.stranger("busy-" + index, pod(NODE).runningOn("b-" + index)));
    world.stranger("lone", pod(NODE).runningOn("d-3"));

    assertThat(racks.place(gang("loose").pods(7, NODE))).containsOnly("d");
    assertThat(racks.place(gang("next").pods(1, NODE))).containsExactly("a");
  }

  @Test
  void aDaemonsCpuBreaksNoRack() {
    world.rack("a", 2, "cpu=8,gpu=8");
    world.rack("b", 8, "cpu=8,gpu=8");
    world.stranger("daemon", pod("cpu=4").runningOn("a-0"));
    world.stranger("job", pod(NODE).runningOn("b-0"));

    assertThat(racks.place(gang("loose").pods(1, "cpu=1,gpu=8"))).containsExactly("b");
  }

  @Test
  void withoutThePluginsScoreRacksMakeNoDifference() {
    racks.of(2, 2);
    world.stranger("lone", pod(NODE).runningOn("b-0"));
    configure(Map.of(NodeChoice.Score.BINPACK, 1), DomainPacking.DEFAULT);

    assertThat(racks.place(gang("loose").pods(1, NODE))).containsExactly("a");
  }

  @ParameterizedTest
  @CsvSource({"0.0, a", "0.8, c"})
  void fadingSaysHowMuchASpineCounts(double fading, String rack) {
    racks.of(3, 8, 4, 1);
    racks.spine("empty", "a", "b");
    racks.spine("full", "c", "d");
    Stream.of("a-0", "c-0", "d-0").forEach(node -> world.stranger(node, pod(NODE).runningOn(node)));
    configure(Map.of(NodeChoice.Score.DOMAINS, 1), new DomainPacking(Map.of(), fading));

    assertThat(racks.place(gang("loose").pods(1, NODE))).containsExactly(rack);
  }

  @ParameterizedTest
  @CsvSource({
    "cpu, true, a",
    "nvidia.com/gpu, true, b",
    "cpu, false, a",
    "nvidia.com/gpu, false, b"
  })
  void theWeightsOfResourcesSayWhichRackIsFuller(String resource, boolean hasAWish, String rack) {
    world.rack("a", 4, "cpu=8,gpu=8");
    world.rack("b", 4, "cpu=8,gpu=8");
    world.stranger("cpus", pod("cpu=8,gpu=1").runningOn("a-0"));
    world.stranger("gpus", pod("cpu=1,gpu=8").runningOn("b-0"));
    configure(Map.of(NodeChoice.Score.DOMAINS, 1), new DomainPacking(Map.of(resource, 100), 0.8));
    GangDraft gang = gang("train").pods(1, "cpu=8,gpu=8");

    assertThat(racks.place(hasAWish ? gang.topology(SOFT) : gang)).containsExactly(rack);
  }

  @Test
  void aGangCrossesRacksRatherThanTakeADeadRail() {
    racks.of(2, 1);
    deadRails("a", 2, "a-0");

    racks.place(gang("train").pods(2, NODE).topology(SOFT));

    assertThat(world.nodesOf("train")).containsExactlyInAnyOrder("a-1", "b-0");
  }

  @Test
  void aGangThatMustTakeDeadRailsTakesFew() {
    racks.of(5);
    deadRails("a", 5, "a-0", "a-1", "a-2");

    racks.place(gang("train").pods(3, NODE).withinTier(1));

    assertThat(world.nodesOf("train")).hasSize(3).contains("a-3", "a-4");
  }

  @Test
  void aGangOnOneNodeDoesNotMindADeadRail() {
    racks.of(3);
    deadRails("a", 3, "a-0");

    racks.place(gang("wide").pods(2, "gpu=6"));
    racks.place(gang("narrow").pods(2, "gpu=4"));

    assertThat(world.nodesOf("wide")).containsExactly("a-1", "a-2");
    assertThat(world.nodesOf("narrow")).containsOnly("a-0");
  }

  @Test
  void aPodThatHasEndedDoesNotMakeAGangSpanNodes() {
    racks.of(2);
    deadRails("a", 2, "a-0");
    world.submit(gang("narrow").pods(3, "gpu=4").minMember(2));
    world.end("narrow-2", PodSpec.Phase.FAILED);
    world.settle();
    assertThat(world.nodesOf("narrow")).containsExactly("a-0", "a-0");
  }

  @Test
  void aSmallPodBreaksNoWholeNodeToFillAFullerRack() {
    racks.of(8, 8);
    IntStream.range(0, 7)
        .forEach(index -> world.stranger("busy-" + index, pod(NODE).runningOn("a-" + index)));
    world.stranger("small", pod("gpu=1").runningOn("b-0"));
    racks.place(gang("loose").pods(1, "gpu=1"));
    assertThat(world.nodesOf("loose")).containsExactly("b-0");
  }

  @Test
  void workersBeginBesideAMasterWhoseNameComesAfterTheirs() {
    racks.of(2, 2);
    GangDraft gang =
        gang("train").pods(3, pod(NODE).role("worker")).pods(1, pod(NODE).role("master"));
    List<String> placed = racks.place(gang.topology(SOFT));
    assertThat(placed.getFirst()).isEqualTo(placed.getLast());
  }

  @Test
  void jobsThatEachCountTheirRanksFromZeroAreNotInterleaved() {
    racks.of(2, 2);
    GangDraft gang = gang("set");
    IntStream.of(0, 1, 0, 1).forEach(rank -> gang.pods(1, pod(NODE).rank(rank)));
    assertThat(racks.place(gang)).containsExactly("a", "a", "b", "b");
  }

  @Test
  void aMemberThatIsRefusedItsNodeMovesToOneWithAllItsRails() {
    racks.of(4);
    deadRails("a", 4, "a-0");
    world.scheduler().acceptOnly((_, node) -> !node.equals("a-2"));
    racks.place(gang("train").pods(2, NODE).withinTier(1));
    assertThat(world.nodesOf("train")).containsExactly("a-1", "a-3");
  }

  private void deadRails(String rack, int size, String... nodes) {
    world.domain(rack, 1, world.nodes(rack, size, NODE), Set.of(), Set.of(nodes));
  }

  private void configure(Map<NodeChoice.Score, Integer> weights, DomainPacking packing) {
    world.configure(
        PolicyDraft.shipped()
            .nodeChoice(
                new NodeChoice(
                    weights,
                    Map.of(),
                    false,
                    ResourceStrategy.NONE,
                    Map.of(),
                    Map.of(),
                    packing,
                    false)));
  }
}
