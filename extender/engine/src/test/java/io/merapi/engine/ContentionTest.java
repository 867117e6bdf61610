package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static io.merapi.engine.world.QueueDraft.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.world.GangDraft;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.World;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Plans, evictions and reservations that get in each other's way. */
class ContentionTest {
  private static final long MINUTE = 60_000;

  private final World world = new World();

  @Test
  void aReasonFollowsTheClusterWhileAnSlaIsFarOff() {
    world.configure(PolicyDraft.withoutEviction().with(Policy.Feature.SLA).reservations(0));
    world.node("node", "gpu=8");
    start(gang("first").pods(1, "gpu=4"));
    start(gang("large").pods(2, "gpu=4").slaWaitingTime(600 * MINUTE));

    start(gang("second").pods(1, "gpu=1"));

    assertThat(world.reason("large")).endsWith("the cluster has 3 free");
  }

  @Test
  void aPodThatEndsAMomentLateDoesNotCostAHolderItsNode() {
    world.configure(PolicyDraft.withoutEviction());
    world.nodes("node", 2, "gpu=8");
    start(gang("brief").pods(1, "gpu=8").estimate(10 * MINUTE));
    start(gang("long").pods(1, "gpu=8").estimate(600 * MINUTE));
    start(gang("next").pods(1, "gpu=8"));

    world.runFor(7 * MINUTE + 5_000);

    assertThat(world.report("next").booking().nodes()).isEqualTo(world.nodesOf("brief"));
  }

  @Test
  void aGangThatHasEvictedTakesThatRoomAndNotAnothersReservation() {
    world.node("wide", "gpu=8", "size=wide");
    world.node("narrow", "gpu=4", "size=narrow");
    start(gang("keeper").pods(1, pod("gpu=4").selecting("size=wide")).priority(5));
    start(gang("victim").pods(1, pod("gpu=4").selecting("size=narrow")));
    start(gang("large").pods(1, "gpu=8").priority(3));

    start(gang("claimant").pods(1, "gpu=4").priority(2).notPreemptable());

    assertThat(world.evictor().evicted()).containsExactly("victim-0");
    assertThat(world.nodesOf("claimant")).containsExactly("narrow");
  }

  @Test
  void aGangEvictsItsWayInBesideAReservationThatAwaitsTheSameVictim() {
    world.configure(PolicyDraft.shipped().sharing(Policy.Sharing.NONE));
    world.nodes("node", 2, "gpu=8");
    world.queue("other", 1, "");
    start(gang("victim").pods(2, "gpu=8"));
    start(gang("holder").pods(1, "gpu=8").queue("other").priority(5));

    start(gang("claimant").pods(1, "gpu=8").priority(1));

    assertThat(world.nodesOf("claimant")).hasSize(1);
    assertThat(world.nodesOf("holder")).hasSize(1);
  }

  @Test
  void aProtectedGangDoesNotLoseItsRoomInTheMomentOfStarting() {
    world.node("node", "gpu=8");
    world.submit(gang("protected").pods(1, "gpu=8").notPreemptable());
    world.decide();

    start(gang("urgent").pods(1, "gpu=8").priority(1));

    assertThat(world.nodesOf("protected")).hasSize(1);
  }

  @Test
  void aMemberThatIsOnlyPlannedDoesNotMakeARunningOneSurplus() {
    world.node("first", "gpu=4", "order=first");
    start(gang("elastic").pods(2, "gpu=4").minMember(1));
    world.node("second", "gpu=4");
    world.decide();

    world.submit(gang("rival").pods(1, pod("gpu=4").selecting("order=first")));
    world.pass(1_000);
    world.evictor().step();

    assertThat(world.evictor().evicted()).isEmpty();
  }

  @Test
  void aDriverIsNotSurplusBecauseItsExecutorsCoverTheMinResources() {
    world.node("node", "cpu=4");
    start(
        gang("spark")
            .pods(1, pod("cpu=1").role("driver").priority(1))
            .pods(1, pod("cpu=3").role("executor"))
            .minMember(1)
            .minResources("cpu=3"));

    start(gang("rival").pods(1, "cpu=1"));

    assertThat(world.evictor().evicted()).isEmpty();
  }

  @Test
  void aMemberThatItsRoleNeedsLeavesAnOlderOneSurplus() {
    world.node("node", "cpu=6");
    start(
        gang("elastic")
            .pods(1, "cpu=1")
            .pods(1, pod("cpu=5").role("chief"))
            .minMember(1)
            .minTaskMember("chief", 1)
            .minResources("cpu=4"));

    start(gang("rival").pods(1, "cpu=1"));

    assertThat(world.evictor().evicted()).containsExactly("elastic-0");
  }

  @Test
  void nobodyIsEvictedForAGangWhoseCompanyIsLeaving() {
    world.node("node", "gpu=8");
    start(gang("cache").pods(1, pod("gpu=1").labelled("app=cache")).priority(5));
    start(gang("victim").pods(1, "gpu=7"));
    world.terminate("cache-0");

    start(gang("reader").pods(1, pod("gpu=4").near("app=cache", "host")).priority(1));

    assertThat(world.evictor().evicted()).isEmpty();
  }

  @Test
  void aClaimOnAStuckPodDoesNotCountTowardAGuarantee() {
    world.configure(PolicyDraft.shipped().sharing(Policy.Sharing.CAPACITY));
    world.nodes("node", 3, "gpu=4");
    world.put(queue("sure").guarantee("gpu=4"));
    world.put(queue("owner").deserved("gpu=12"));
    world.put(queue("lodger").under("sure"));
    start(gang("guaranteed").pods(1, "gpu=4").queue("lodger"));
    start(gang("stuck").pods(2, "gpu=4"));
    List.of("stuck-0", "stuck-1").forEach(world::terminate);
    world.submit(gang("first").pods(1, "gpu=4").queue("owner"));
    world.decide();

    start(gang("second").pods(1, "gpu=4").queue("lodger"));
    world.settle();

    assertThat(world.evictor().evicted()).isEmpty();
  }

  @Test
  void aBorrowerThatIsStuckTerminatingIsNotWaitedFor() {
    world.node("node", "gpu=8");
    start(gang("first").pods(1, "gpu=4"));
    start(gang("large").pods(1, "gpu=8"));
    start(gang("borrower").pods(1, "gpu=4"));
    world.evictor().leaveStuck(_ -> true);

    world.end("first-0", PodSpec.Phase.SUCCEEDED);
    start(gang("small").pods(1, "gpu=4").notPreemptable());
    world.settle();

    assertThat(world.report("large").booking()).isNull();
    assertThat(world.nodesOf("small")).hasSize(1);
  }

  @Test
  void reservationsWhoseMinResourcesCannotBothBeMetComeToRest() {
    world.configure(PolicyDraft.withoutEviction().reservations(2));
    world.node("small", "cpu=8");
    world.node("large", "cpu=12");
    start(gang("running").pods(3, "cpu=4"));
    start(gang("first").pods(1, "cpu=5").minResources("cpu=9"));
    start(gang("second").pods(2, "cpu=5").minResources("cpu=13").priority(1));
    start(gang("third").pods(1, "cpu=1").minResources("cpu=15"));

    world.settle();

    assertThat(world.report("second").booking()).isNotNull();
  }

  @Test
  void aMinimumIsNotReclaimedForWhatItsSurplusHasBorrowed() {
    world.configure(PolicyDraft.shipped().sharing(Policy.Sharing.HIERARCHICAL_DRF));
    world.node("node", "cpu=32");
    world.queue("root", 1, "cpu=5");
    world.queue("default", 3, "");
    world.queue("other", 2, "");
    start(gang("elastic").pods(2, pod("cpu=2").controlled()).minMember(1).queue("other"));

    start(gang("large").pods(1, pod("cpu=5").controlled()));

    assertThat(world.evictor().evicted()).isEmpty();
  }

  @Test
  void gangsThatComeBeforeEachOtherInACircleComeToRest() {
    world.configure(PolicyDraft.shipped().sharing(Policy.Sharing.NONE).slaWaitingTime(MINUTE));
    world.node("node", "gpu=8");
    start(gang("running").pods(1, "gpu=8").notPreemptable());
    world.queue("other", 1, "");
    start(gang("oldest").pods(1, "gpu=8"));
    start(gang("middle").pods(1, "gpu=8").queue("other"));
    start(gang("highest").pods(1, "gpu=8").priority(1));

    world.settle();

    assertThat(world.store().groupReports.values())
        .filteredOn(report -> report.booking() != null)
        .hasSize(1);
  }

  private void start(GangDraft gang) {
    world.submit(gang);
    world.runFor(MINUTE);
  }
}
