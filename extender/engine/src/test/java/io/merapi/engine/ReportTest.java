package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Decision;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.time.Timing;
import io.merapi.engine.world.GangDraft;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.World;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Phases and reasons, and how seldom they are written. */
class ReportTest {
  private static final long DAY = 24 * 3_600_000;

  private final World world = new World();

  @Test
  void aGroupMovesThroughVolcanosPhases() {
    GangDraft gang = gang("train").pods(2, "gpu=4").minResources("gpu=8");
    world.putGroup(gang);
    assertThat(phase()).isEqualTo(GroupPhase.PENDING);
    world.node("node", "gpu=8");
    assertThat(phase()).isEqualTo(GroupPhase.INQUEUE);
    gang.members().forEach(world::put);
    assertThat(phase()).isEqualTo(GroupPhase.RUNNING);
    world.delete("train-1");
    assertThat(phase()).isEqualTo(GroupPhase.UNKNOWN);
    world.put(gang.members().get(1));
    assertThat(phase()).isEqualTo(GroupPhase.RUNNING);
    world.end("train-0", PodSpec.Phase.SUCCEEDED);
    assertThat(phase()).isEqualTo(GroupPhase.RUNNING);
    world.end("train-1", PodSpec.Phase.FAILED);
    assertThat(phase()).isEqualTo(GroupPhase.COMPLETED);
    assertThat(world.report("train"))
        .extracting(
            Decision.GroupReport::running,
            Decision.GroupReport::succeeded,
            Decision.GroupReport::failed)
        .containsExactly(0, 1, 1);
    world.deletePodsOf("train");
    world.restart();
    assertThat(phase()).isEqualTo(GroupPhase.COMPLETED);
  }

  @Test
  void aGroupIsAdmittedOnceItsQueueHasRoom() {
    world.node("node", "gpu=8");
    world.queue("default", 1, "gpu=4");
    world.submit(gang("first").pods(1, "gpu=4"));
    world.settle();
    world.putGroup(gang("train").minMember(1).minResources("gpu=1"));
    assertThat(phase()).isEqualTo(GroupPhase.PENDING);
    world.deletePodsOf("first");
    world.decide();
    assertThat(world.report("train").phase()).isEqualTo(GroupPhase.INQUEUE);
  }

  @Test
  void withoutTheEnqueueActionEveryGroupIsAdmitted() {
    world.configure(PolicyDraft.only(Policy.Feature.ALLOCATION));
    world.putGroup(gang("train").minMember(1).minResources("gpu=8"));
    assertThat(phase()).isEqualTo(GroupPhase.INQUEUE);
  }

  @Test
  void aPodIsToldOfEachMissingObjectInTurn() {
    world.node("node", "gpu=8");
    GangDraft gang = gang("train").pods(1, "gpu=1").queue("research");
    gang.members().forEach(world::put);
    world.settle();
    assertThat(world.podReason("train-0"))
        .isEqualTo("PodGroup train does not exist in namespace test");

    world.putGroup(gang);
    world.settle();
    assertThat(world.podReason("train-0")).isEqualTo("queue research does not exist");

    world.queue("research", 1, "");
    assertThat(phase()).isEqualTo(GroupPhase.RUNNING);
  }

  @Test
  void aFaultyGroupStartsNothing() {
    world.node("node", "gpu=8");
    world.submit(gang("train").pods(1, "gpu=1").fault("its minResources cannot be read"));
    assertThat(phase()).isEqualTo(GroupPhase.PENDING);
    assertThat(world.podReason("train-0")).isEqualTo("its minResources cannot be read");
  }

  @Test
  void everyMemberHearsWhatHindersOne() {
    world.node("node", "gpu=8");
    world.submit(
        gang("train").pods(1, "gpu=1").pods(1, pod("gpu=1").hinderedBy("lacks the claim data")));
    world.settle();
    assertThat(world.store().podReasons.values())
        .hasSize(2)
        .containsOnly("pod train-1 lacks the claim data");
  }

  @Test
  void aPodLargerThanAnyNodeIsToldSo() {
    world.nodes("node", 3, "cpu=8");
    world.submit(gang("train").pods(1, "cpu=9"));
    world.settle();
    assertThat(world.reason("train"))
        .isEqualTo(
            "the gang fits no node of the cluster: 3 nodes with too little cpu (9 needed, at most 8 free, and none is large enough)");
  }

  @Test
  void extraMembersAreEachToldTheirRealLimit() {
    world.node("node", "cpu=7,gpu=8");
    world.queue("default", 1, "gpu=1");
    world.submit(gang("train").pods(9, "cpu=1").pods(2, "gpu=1").minMember(1));
    world.settle();
    assertThat(world.report("train").whole()).isTrue();
    assertThat(world.podReason("train-8"))
        .isEqualTo("an extra pod needs 1 cpu, but the cluster has 0 free");
    assertThat(world.podReason("train-10"))
        .isEqualTo(
            "an extra pod needs 1 nvidia.com/gpu, but queue default has a capability of 1 with 1 in use");
  }

  @Test
  void aReasonIsGivenOnceAndAgainOnlyWhenItChanges() {
    world.node("node", "cpu=8,gpu=3");
    world.submit(gang("train").pods(1, "gpu=5"));
    world.settle();
    assertThat(world.reason("train"))
        .isEqualTo("the gang needs 5 nvidia.com/gpu, but the cluster has 3 free");
    world.takeDecisions();
    world.stranger("unrelated", pod("cpu=1").runningOn("node"));
    world.runFor(DAY);
    assertThat(world.takeDecisions()).isEmpty();

    world.stranger("rival", pod("gpu=1").runningOn("node"));
    world.settle();
    assertThat(world.reason("train")).endsWith("has 2 free");
  }

  @Test
  void figuresThatNeverRestAreWrittenAboutOnceAMinute() {
    world.node("node", "gpu=5000");
    world.submit(gang("train").pods(1, "gpu=5001"));
    for (int second = 0; second < 3600; second++) {
      world.stranger("other" + second, pod("gpu=1").runningOn("node"));
      world.pass(1000);
    }
    assertThat(world.takeDecisions())
        .filteredOn(Decision.PodWaits.class::isInstance)
        .hasSizeBetween(55, 70);
  }

  @Test
  void inALargeClusterWaitingGangsAreExplainedInTurnAndNotAllAtOnce() {
    world.nodes("node", 2000, "gpu=8");
    for (int index = 0; index < 50; index++) {
      world.submit(gang("train" + index).pods(1, "gpu=9"));
    }
    world.pass(Timing.DEFAULT.settle());
    assertThat(world.store().podReasons).hasSize(1);

    world.pass(1000);
    assertThat(world.store().podReasons).hasSize(50);
  }

  @Test
  void aGangWhosePodsArriveOneByOneIsToldNothing() {
    world.node("node", "gpu=8");
    GangDraft gang = gang("train").pods(8, "gpu=1");
    world.putGroup(gang);
    for (PodSpec pod : gang.members()) {
      world.put(pod);
      world.runFor(200);
    }
    assertThat(phase()).isEqualTo(GroupPhase.RUNNING);
    assertThat(world.takeDecisions()).noneMatch(Decision.PodWaits.class::isInstance);
  }

  @Test
  void repeatedEventsDecideNothing() {
    world.rack("rack", 1, "gpu=8");
    world.submit(gang("running").pods(1, "gpu=8"));
    world.submit(gang("waiting").pods(1, "gpu=8"));
    world.settle();
    world.takeDecisions();
    world.store().listEverything(new Random(0)).forEach(world::apply);
    world.decide();
    assertThat(world.takeDecisions()).isEmpty();
    assertThat(world.engine().nextDeadline()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "cpu,1500,1500m",
    "cpu,2000,2",
    "memory,3221225472,3Gi",
    "memory,1000,1000",
    "memory,0,0",
    "rdma/hca,1024,1024"
  })
  void amountsReadAsInAManifest(String resource, long amount, String text) {
    assertThat(Resources.format(resource, amount)).isEqualTo(text);
  }

  private GroupPhase phase() {
    world.settle();
    return world.report("train").phase();
  }
}
