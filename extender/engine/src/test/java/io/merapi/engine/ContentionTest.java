package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.world.GangDraft;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.World;
import org.junit.jupiter.api.Test;

/** Plans, evictions and reservations that get in each other's way. */
class ContentionTest {
  private static final long MINUTE = 60_000;

  private final World world = new World();

  @Test
  void aReasonFollowsTheClusterWhileAnSlaIsFarOff() {
    world.configure(PolicyDraft.withoutEviction().reservations(0));
    world.node("node", "gpu=8");
    start(gang("first").pods(1, "gpu=4"));
    start(gang("large").pods(2, "gpu=4").slaWaitingTime(600 * MINUTE));

    start(gang("second").pods(1, "gpu=1"));

    assertThat(world.reason("large")).endsWith("the cluster has 3 free");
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
  void nobodyIsEvictedForAGangWhoseCompanyIsLeaving() {
    world.node("node", "gpu=8");
    start(gang("cache").pods(1, pod("gpu=1").labelled("app=cache")).priority(5));
    start(gang("victim").pods(1, "gpu=7"));
    world.terminate("cache-0");

    start(gang("reader").pods(1, pod("gpu=4").near("app=cache", "host")).priority(1));

    assertThat(world.evictor().evicted()).isEmpty();
  }

  private void start(GangDraft gang) {
    world.submit(gang);
    world.runFor(MINUTE);
  }
}
