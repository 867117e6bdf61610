package io.merapi.server.shard;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.shard.NodeShard;
import io.merapi.api.shard.NodeShardSpec;
import io.merapi.api.shard.NodeShardStatus;
import java.util.List;
import org.junit.jupiter.api.Test;

class HandoverTest {
  private static final List<String> NODE = List.of("node");
  private static final List<String> NONE = List.of();

  @Test
  void aNodeIsGivenUpAfterItsBindsAndClaimedBeforeItIsUsed() {
    NodeShard batch = shard("batch", NONE, NODE);
    NodeShard agent = shard("agent", NODE, NONE);
    Handover handover = among(batch, agent);
    assertThat(handover.usableBy("batch")).isEmpty();
    assertThat(handover.statusOf(batch, _ -> true)).isEqualTo(status(NODE, NONE, NODE));
    assertThat(handover.statusOf(agent, _ -> true)).isEqualTo(status(NONE, NODE, NONE));

    batch.setStatus(handover.statusOf(batch, _ -> false));
    assertThat(handover.usableBy("agent")).isEmpty();
    agent.setStatus(handover.statusOf(agent, _ -> false));
    assertThat(handover.usableBy("agent")).containsExactly("node");
  }

  @Test
  void anotherSchedulersClaimAlwaysStands() {
    NodeShard batch = shard("batch", NODE, NODE);
    Handover handover = among(batch, shard("foreign", NONE, NODE));
    assertThat(handover.usableBy("batch")).isEmpty();
    assertThat(handover.statusOf(batch, _ -> false)).isEqualTo(status(NONE, NODE, NONE));
  }

  @Test
  void aShardThatWeNoLongerUseGivesAllUp() {
    NodeShard former = shard("former", NODE, NODE);
    assertThat(among(former).statusOf(former, _ -> false)).isEqualTo(status(NONE, NONE, NONE));
  }

  /** Each bit says whether one shard desires the node, or holds it. */
  @Test
  void fromEveryStateItSettlesWithAtMostOneUserAtAnyTime() {
    for (int bits = 0; bits < 16; bits++) {
      NodeShard batch = shard("batch", nodeIf(bits & 1), nodeIf(bits & 2));
      NodeShard agent = shard("agent", nodeIf(bits & 4), nodeIf(bits & 8));
      Handover handover = among(batch, agent);
      for (int round = 0; round < 3; round++) {
        assertThat(usersOf(handover)).isLessThan(2);
        NodeShardStatus next = handover.statusOf(batch, _ -> false);
        agent.setStatus(handover.statusOf(agent, _ -> false));
        batch.setStatus(next);
      }
      assertThat(usersOf(handover)).as("state %d", bits).isEqualTo((bits & 5) == 0 ? 0 : 1);
    }
  }

  private static int usersOf(Handover handover) {
    return handover.usableBy("batch").size() + handover.usableBy("agent").size();
  }

  private static List<String> nodeIf(int bit) {
    return bit == 0 ? NONE : NODE;
  }

  private static Handover among(NodeShard... shards) {
    return new Handover(List.of(shards), List.of("batch", "agent"));
  }

  private static NodeShardStatus status(List<String> inUse, List<String> add, List<String> remove) {
    return new NodeShardStatus(inUse, add, remove, null);
  }

  private static NodeShard shard(String name, List<String> desired, List<String> inUse) {
    NodeShard shard = new NodeShard();
    shard.getMetadata().setName(name);
    shard.setSpec(new NodeShardSpec(desired));
    shard.setStatus(status(inUse, NONE, NONE));
    return shard;
  }
}
