package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.spec.Resources;
import io.merapi.engine.world.Shorthand;
import io.merapi.engine.world.World;
import java.util.List;
import org.junit.jupiter.api.Test;

class GuestsTest {
  private final World world = new World();
  private final Guests guests = world.engine().guests();

  @Test
  void aGuestMayTakeOnlyWhatAPlanLeaves() {
    world.node("node", "gpu=8");
    world.submit(gang("train").pods(1, "gpu=6"));
    world.decide();
    assertThat(guests.leavesPlansIntact(Shorthand.resources("gpu=2"), "node")).isTrue();
    assertThat(guests.leavesPlansIntact(Shorthand.resources("gpu=3"), "node")).isFalse();
  }

  @Test
  void theFullerNodeScoresHigher() {
    world.nodes("node", 2, "gpu=8");
    world.stranger("other", pod("gpu=7").runningOn("node-1"));
    Resources request = Shorthand.resources("gpu=1");
    assertThat(guests.score(request, "node-1")).isEqualTo(1);
    assertThat(guests.score(request, "node-0")).isStrictlyBetween(0.0, 1.0);
    assertThat(guests.score(request, "unknown")).isZero();
  }

  @Test
  void victimsMayBeExtraMembersOrAWholeGangButNeverPartOfAMinimum() {
    world.node("node", "gpu=8");
    world.stranger("other", pod("gpu=1").runningOn("node"));
    world.submit(gang("train").pods(3, "gpu=1").minMember(2));
    world.settle();
    assertThat(guests.mayEvict(List.of("other", "train-0"))).isTrue();
    assertThat(guests.mayEvict(List.of("train-0", "train-1"))).isFalse();
    assertThat(guests.mayEvict(List.of("train-0", "train-1", "train-2"))).isTrue();
  }
}
