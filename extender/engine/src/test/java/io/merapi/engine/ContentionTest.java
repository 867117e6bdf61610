package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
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

  private void start(GangDraft gang) {
    world.submit(gang);
    world.runFor(MINUTE);
  }
}
