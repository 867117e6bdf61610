package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Chance;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.world.GangDraft;
import io.merapi.engine.world.World;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a member does for its hub: it says what it could start, and holds a gang at the barrier. */
class HubTest {
  private final World world = new World();

  private Chance chanceOf(GangDraft job, GangDraft... ahead) {
    return world
        .engine()
        .chances()
        .of(
            job.ofAJob().group(world.now()),
            Stream.of(ahead).map(each -> each.ofAJob().group(0)).toList());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aHeldGangKeepsItsRoomAndIsBoundOnlyOnceReleased(boolean isDirect) {
    world.nodes("node", 2, "gpu=8");
    GangDraft part = gang("part").pods(2, isDirect ? pod("gpu=8").direct() : pod("gpu=8"));
    world.submit(part.heldUntil(world.now() + 240_000));
    world.runFor(1_000);
    world.submit(gang("rival").pods(1, "gpu=8"));
    world.runFor(200_000);

    assertThat(world.report("part").reason().cause()).isEqualTo(Reason.Cause.HELD);
    assertThat(world.nodesOf("part")).isEmpty();
    assertThat(world.nodesOf("rival")).isEmpty();

    world.putGroup(part.heldUntil(null));
    world.runFor(0);
    assertThat(world.nodesOf("part")).hasSize(2);
    assertThat(world.reason("part")).isNull();
  }

  @Test
  void aHoldThatIsNotRenewedGivesUpTheRoomAndBindsNothing() {
    world.node("node", "gpu=8");
    world.submit(gang("part").pods(1, "gpu=8").heldUntil(world.now() + 60_000));
    world.runFor(1_000);
    world.submit(gang("rival").pods(1, "gpu=8"));

    world.runFor(65_000);

    assertThat(world.reason("part")).contains("no hub has released it");
    assertThat(world.nodesOf("rival")).hasSize(1);
  }

  @Test
  void aGangThatLosesItsRoomStopsSayingThatItIsHeld() {
    world.node("node", "gpu=8");
    world.submit(gang("part").pods(1, "gpu=8").heldUntil(world.now() + 60_000));
    world.runFor(1_000);

    world.node("node", "gpu=4");
    world.decide();

    assertThat(world.reason("part")).isNull();
  }

  @Test
  void jobsOnTheirWayTakeTheirRoomFirstAndOnlyOnce() {
    world.nodes("node", 2, "gpu=8");
    GangDraft sent = gang("sent").pods(1, "gpu=8");
    world.decide();

    assertThat(chanceOf(gang("new").pods(2, "gpu=8"))).isEqualTo(new Chance.Now());
    assertThat(chanceOf(gang("new").pods(2, "gpu=8"), sent)).isInstanceOf(Chance.Later.class);
    assertThat(chanceOf(gang("new").pods(3, "gpu=8"))).isInstanceOf(Chance.Never.class);
    assertThat(world.engine().chances().free()).isEqualTo(world.engine().chances().size());

    world.start(sent);
    assertThat(chanceOf(gang("new").pods(1, "gpu=8"), sent)).isEqualTo(new Chance.Now());
  }

  @Test
  void freeGpusThatAreScatteredOrOnlyToBeHadByEvictingStartNothing() {
    world.nodes("node", 2, "gpu=8");
    world.start(gang("low").pods(2, "gpu=5"));

    assertThat(chanceOf(gang("new").priority(10).pods(1, "gpu=6")))
        .isInstanceOf(Chance.Later.class);
    assertThat(chanceOf(gang("new").queue("absent").pods(1, "gpu=1")))
        .isEqualTo(new Chance.Never("queue absent does not exist"));
  }
}
