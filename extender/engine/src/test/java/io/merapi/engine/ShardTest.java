package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.DomainPacking;
import io.merapi.engine.spec.NodeChoice;
import io.merapi.engine.spec.NodePreference;
import io.merapi.engine.spec.Preferences;
import io.merapi.engine.spec.ResourceStrategy;
import io.merapi.engine.spec.Shards;
import io.merapi.engine.spec.Shards.Mode;
import io.merapi.engine.spec.Shards.Shard;
import io.merapi.engine.world.PodDraft;
import io.merapi.engine.world.World;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ShardTest {
  private final World world = new World();

  @BeforeEach
  void threeNodes() {
    world.nodes("host", 3, "cpu=8,gpu=8");
  }

  @Test
  void eachSideKeepsToItsHardShardAndWaitsForMore() {
    divide(Mode.HARD, Set.of("host-2"), Set.of("host-1"));
    world.submit(gang("train").pods(2, "gpu=8"));
    world.submit(gang("serve").pods(1, agent("gpu=1")));
    world.settle();
    assertThat(world.nodesOf("serve")).containsExactly("host-1");
    assertThat(world.reason("train")).contains("no place in NodeShard batch");

    divide(Mode.HARD, Set.of("host-0", "host-2"), Set.of("host-1"));
    world.settle();
    assertThat(world.nodesOf("train")).containsExactlyInAnyOrder("host-0", "host-2");
  }

  @Test
  void aSoftShardComesBeforePackingAndThenOverflows() {
    divide(Mode.SOFT, Set.of("host-2"), Set.of());
    world.stranger("load", pod("gpu=4").runningOn("host-1"));
    world.submit(gang("train").pods(3, "gpu=4"));
    world.settle();
    assertThat(world.nodesOf("train")).containsExactlyInAnyOrder("host-2", "host-2", "host-1");
  }

  @Test
  void aPlanIsNotBoundOnANodeThatHasChangedHands() {
    divide(Mode.HARD, Set.of("host-0"), Set.of());
    world.submit(gang("train").pods(2, "gpu=4"));
    world.decide();
    assertThat(world.scheduler().nominated()).hasSize(2);

    divide(Mode.HARD, Set.of("host-1"), Set.of("host-0"));
    world.settle();
    assertThat(world.nodesOf("train")).containsExactly("host-1", "host-1");
  }

  @Test
  void aGangEvictsOnlyWithinItsHardShard() {
    divide(Mode.HARD, Set.of("host-1"), Set.of("host-0"));
    world.start(gang("own").priority(5).pods(1, pod("gpu=8").runningOn("host-1")));
    world.start(gang("other").pods(1, pod("gpu=8").runningOn("host-0")));
    world.submit(gang("urgent").priority(10).pods(1, "gpu=8"));
    world.settle();
    assertThat(world.nodesOf("urgent")).containsExactly("host-1");
    assertThat(world.nodesOf("other")).containsExactly("host-0");
  }

  @Test
  void aRunningGangIsRepairedOutsideItsShardRatherThanLost() {
    divide(Mode.HARD, Set.of(), Set.of("host-0", "host-1"));
    world.start(gang("train").pods(1, pod("gpu=8").runningOn("host-0")).pods(1, pod("gpu=8")));
    world.submit(gang("new").pods(1, "gpu=1"));
    world.settle();
    assertThat(world.nodesOf("train")).hasSize(2);
    assertThat(world.reason("new")).contains("NodeShard batch (it is missing, or uses no node)");
  }

  @Test
  void eachHardShardHasItsOwnReservation() {
    divide(Mode.HARD, Set.of("host-0"), Set.of("host-1"));
    world.start(gang("a").pods(1, pod("gpu=4").runningOn("host-0")));
    world.start(gang("b").pods(1, pod("gpu=4").runningOn("host-1")));
    world.submit(gang("train").pods(1, "gpu=8"));
    world.submit(gang("serve").pods(1, agent("gpu=8")));
    world.settle();
    assertThat(world.engine().promisedNodes()).containsExactlyInAnyOrder("host-0", "host-1");
  }

  @Test
  void theAgentSpreadsByItsOwnScoresWhileBatchWorkPacks() {
    NodeChoice spreading =
        new NodeChoice(
            Map.of(NodeChoice.Score.LEAST_REQUESTED, 1),
            Map.of(),
            false,
            ResourceStrategy.NONE,
            Map.of(),
            Map.of(),
            DomainPacking.DEFAULT,
            true);
    world.apply(new Event.SetShards(new Shards(Shard.NONE, Shard.NONE, spreading)));
    world.submit(gang("serve").pods(3, agent("cpu=1")));
    world.submit(gang("train").pods(3, "cpu=1"));
    world.settle();
    assertThat(Set.copyOf(world.nodesOf("serve"))).hasSize(3);
    assertThat(Set.copyOf(world.nodesOf("train"))).hasSize(1);
  }

  private void divide(Mode mode, Set<String> batch, Set<String> agent) {
    world.apply(
        new Event.SetShards(
            new Shards(new Shard("batch", mode, batch), new Shard("agent", mode, agent), null)));
  }

  private static PodDraft agent(String request) {
    NodePreference none = NodePreference.NONE;
    return pod(request)
        .direct()
        .preferring(new Preferences(none, none, List.of(), List.of(), List.of(), null, none, true));
  }
}
