package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static io.merapi.engine.world.QueueDraft.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.world.GangDraft;
import io.merapi.engine.world.World;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A gang whose queue no longer lists its namespace or its priority class. */
class DismissalTest {
  private static final String WHY = "queue default does not list it";

  private final World world = new World();
  private final GangDraft train = gang("train").pods(2, pod("gpu=2").controlled());

  @BeforeEach
  void addANode() {
    world.node("node", "gpu=8");
  }

  @Test
  void itWaitsWithTheReasonAndHoldsUpNobodyUntilItIsLetInAgain() {
    world.put(queue("default").ordering(QueueSpec.Ordering.FIFO));
    world.submit(train.priority(9).dismissed(WHY));
    world.submit(gang("late").pods(1, "gpu=1"));
    world.settle();
    assertThat(world.reason("train")).isEqualTo(WHY);
    assertThat(world.nodesOf("late")).hasSize(1);

    world.putGroup(train.dismissed(null));
    world.settle();
    assertThat(world.nodesOf("train")).hasSize(2);
  }

  @Test
  void itsPlanIsDropped() {
    world.submit(train);
    world.decide();

    world.putGroup(train.dismissed(WHY));
    world.settle();

    assertThat(world.nodesOf("train")).isEmpty();
  }

  @Test
  void itRunsOnAndIsRepairedButDoesNotGrow() {
    world.start(train);
    world.putGroup(train.dismissed(WHY));

    world.delete("train-0");
    world.put(pod("gpu=2").build("replacement", "train"));
    world.put(pod("gpu=2").build("surplus", "train"));
    world.settle();

    assertThat(world.nodesOf("train")).hasSize(2);
    assertThat(world.reason("train")).contains(WHY);
  }

  @Test
  void itsSurvivorsAreNeverReleased() {
    world.start(train);
    world.putGroup(train.dismissed(WHY));

    world.delete("train-0");
    world.put(pod("gpu=7").controlled().build("replacement", "train"));
    world.settle();

    assertThat(world.evictor().evicted()).isEmpty();
    assertThat(world.nodesOf("train")).hasSize(1);
  }
}
