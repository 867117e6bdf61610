package io.merapi.e2e.scheduling;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Workloads.WHOLE_NODE;
import static io.merapi.e2e.fixture.Workloads.pod;
import static io.merapi.sandbox.cluster.ClusterObjects.GPU_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.hyperNode;
import static io.merapi.sandbox.cluster.ClusterObjects.rack;
import static io.merapi.sandbox.cluster.ClusterObjects.spine;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.Names;
import io.merapi.api.scheduling.PodGroupStatus.Phase;
import io.merapi.api.schema.StandardCondition;
import io.merapi.api.topology.HyperNode;
import io.merapi.api.topology.HyperNodeSpec.MemberType;
import io.merapi.api.topology.HyperNodeStatus;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.e2e.fixture.Rules;
import io.merapi.kube.MergePatch;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@OnSandbox
class TopologyTest {

  private final Cluster cluster;

  /** The spine north has racks of 2 and 4 nodes, and south of 3 and 5. */
  TopologyTest(Cluster cluster) {
    this.cluster = cluster;
    Map.of("two", 2, "three", 3, "four", 4, "five", 5)
        .forEach((name, size) -> cluster.create(rack(name, size, GPU_NODE)));
    cluster
        .client()
        .nodes()
        .list()
        .getItems()
        .forEach(node -> cluster.awaitReady(node.getMetadata().getName()));
    cluster.create(List.of(spine("north", "two", "four"), spine("south", "three", "five")));
    eventually(() -> {
      assertThat(status("north").nodeCount()).isEqualTo(6);
      assertThat(status("south").nodeCount()).isEqualTo(8);
    });
  }

  @Test
  void eachGangTakesTheTightestRackEvenIfItMaySpanASpine() {
    assertThat(racksOf("first", 3, 2)).containsOnly("three");
    assertThat(racksOf("second", 3, 2)).containsOnly("four");
    assertThat(racksOf("third", 5, 1)).containsOnly("five");
  }

  @Test
  void aGangTooLargeForAnyRackTakesTheTightestSpine() {
    assertThat(racksOf("train", 6, 2)).containsOnly("two", "four");
  }

  @Test
  void aGangWaitsForItsTierAlthoughTheClusterHasRoom() {
    racksOf("first", 5, 1);

    cluster.submit(Gang.named("second").pods(5, WHOLE_NODE).withinTier(1));

    cluster.awaitWaiting("second", "no HyperNode of tier 1", "needs 40 nvidia.com/gpu", "32 free");
    cluster.deletePods("first");
    assertThat(cluster.awaitRunning("second", 5)).map(Rules::domainOf).containsOnly("five");
  }

  @Test
  void aReplacedMemberWaitsForItsOwnRack() {
    Gang gang = Gang.named("train").pods(2, WHOLE_NODE).withinTier(1);
    cluster.submit(gang);
    cluster.awaitRunning("train", 2);
    String vacated = cluster.pod("train-1").getSpec().getNodeName();
    cluster.client().pods().withName("train-1").withGracePeriod(0).delete();
    cluster.create(pod("squatter", WHOLE_NODE).editSpec().withNodeName(vacated).endSpec().build());

    cluster.create(gang.members().getLast());

    cluster.awaitWaiting("train", "must stay in HyperNode two");
    cluster.awaitGroupPhase("train", Phase.UNKNOWN);
    cluster.deletePods("squatter");
    assertThat(cluster.awaitRunning("train", 2)).containsOnly("two-0", "two-1");
  }

  @Test
  void eachPartitionHasARackInsideTheJobsSpine() {
    cluster.submit(Gang.named("train").partitions(2, 3, WHOLE_NODE, 1).withinTier(2));

    assertThat(cluster.awaitRunning("train", 6)).map(Rules::domainOf).containsOnly("three", "five");
    assertThat(
            IntStream.range(0, 3)
                .mapToObj(
                    rank -> Rules.domainOf(cluster.pod("train-" + rank).getSpec().getNodeName()))
                .distinct())
        .hasSize(1);
  }

  @Test
  void aTierNameHoldsLikeItsNumberAndDeadRailsComeLast() {
    HyperNode three = cluster.client().resources(HyperNode.class).withName("three").get();
    MergePatch.of(three)
        .set("three-1", "metadata", "annotations", Names.DEAD_RAILS)
        .apply(cluster.client());

    cluster.submit(Gang.named("wide").pods(6, WHOLE_NODE).withinTier("rack"));
    cluster.awaitWaiting("wide", "no HyperNode of tier 1");

    assertThat(racksOf("train", 3, 1)).containsOnly("four");
  }

  @Test
  void aCycleIsReportedOnItsHyperNodeAndDisturbsNothingElse() {
    cluster.create(hyperNode("inner", 3, "hall", MemberType.HYPER_NODE, List.of("outer")));
    cluster.create(hyperNode("outer", 4, "site", MemberType.HYPER_NODE, List.of("inner")));

    awaitFault("inner", "cycle");
    assertThat(racksOf("train", 3, 1)).containsOnly("three");
  }

  @Test
  void aNodeUnderTwoParentsIsReportedAndStaysWithTheFirst() {
    HyperNode usurper =
        cluster.create(hyperNode("usurper", 1, "rack", MemberType.NODE, List.of("three-0")));

    awaitFault("usurper", "node three-0 has two parents");
    assertThat(status("three").conditions())
        .extracting(StandardCondition::status)
        .containsExactly("True");
    assertThat(racksOf("train", 3, 1)).containsOnly("three");

    HyperNode mended = hyperNode("usurper", 1, "rack", MemberType.NODE, List.of("elsewhere"));
    MergePatch.of(usurper).set(mended.getSpec(), "spec").apply(cluster.client());
    eventually(() ->
        assertThat(status("usurper").conditions())
            .extracting(StandardCondition::status)
            .containsExactly("True"));
  }

  private List<String> racksOf(String gang, int pods, int tier) {
    cluster.submit(Gang.named(gang).pods(pods, WHOLE_NODE).withinTier(tier));
    return cluster.awaitRunning(gang, pods).stream().map(Rules::domainOf).toList();
  }

  private void awaitFault(String hyperNode, String fault) {
    cluster.awaitEvent(hyperNode, "InvalidMembers", fault);
    assertThat(status(hyperNode).conditions())
        .singleElement()
        .satisfies(ready -> {
          assertThat(ready.status()).isEqualTo("False");
          assertThat(ready.message()).contains(fault);
        });
  }

  private HyperNodeStatus status(String hyperNode) {
    return cluster.client().resources(HyperNode.class).withName(hyperNode).require().getStatus();
  }
}
