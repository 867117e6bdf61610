package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static io.merapi.engine.world.QueueDraft.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Event;
import io.merapi.engine.protocol.QueueUsage;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.world.GangDraft;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.Shorthand;
import io.merapi.engine.world.World;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class QueueTest {
  private final World world = new World();

  @Test
  void busyQueuesShareByWeight() {
    world.queue("heavy", 3, "");
    world.queue("light", 1, "");
    submitSingles("light", 16);
    submitSingles("heavy", 16);
    world.nodes("node", 2, "gpu=8");
    world.settle();
    assertThat(gpusOf("heavy")).isEqualTo(12);
    assertThat(gpusOf("light")).isEqualTo(4);
  }

  @Test
  void idleCapacityIsLentAndReturnsAsTheBorrowersPodsEnd() {
    world.configure(PolicyDraft.withoutEviction());
    world.node("node", "gpu=8");
    world.queue("owner", 3, "");
    submitSingles("default", 16);
    world.settle();
    assertThat(gpusOf("default")).isEqualTo(8);

    submitSingles("owner", 16);
    for (int index = 0; index < 8; index++) {
      world.end("default" + index + "-0", PodSpec.Phase.SUCCEEDED);
      world.settle();
    }
    assertThat(gpusOf("owner")).isEqualTo(6);
    assertThat(gpusOf("default")).isEqualTo(2);
  }

  @Test
  void withoutTheWeightsTheOldestGoesFirst() {
    world.configure(PolicyDraft.only(Policy.Feature.ALLOCATION));
    world.queue("heavy", 9, "");
    submitSingles("default", 8);
    submitSingles("heavy", 8);
    world.node("node", "gpu=8");
    world.settle();
    assertThat(gpusOf("default")).isEqualTo(8);
  }

  @Test
  void aCapabilityBindsAGroupThatDeclaresNoMinResources() {
    world.node("node", "cpu=8");
    world.queue("default", 1, "cpu=1");
    world.submit(gang("web").pods(1, "cpu=2"));
    world.settle();
    assertThat(world.report("web").reason())
        .isEqualTo(
            new Reason(
                Reason.Cause.QUEUE_LIMIT,
                "the gang needs 2 cpu, but queue default has a capability of 1 with 0 in use"));

    world.queue("default", 1, "cpu=2");
    world.runFor(0);
    assertThat(world.nodesOf("web")).hasSize(1);
  }

  @Test
  void limitsOnResourcesThatAJobDoesNotAskForNeverBlockIt() {
    world.node("node", "cpu=8,gpu=8");
    submitSingles("default", 2);
    world.settle();
    world.queue("default", 1, "gpu=1,rdma/hca=9999");
    world.submit(gang("small").pods(1, "cpu=1").minResources("cpu=1,gpu=0"));
    world.settle();
    assertThat(world.nodesOf("small")).hasSize(1);
  }

  @Test
  void theRootsCapabilityBindsAllQueuesTogether() {
    world.node("node", "gpu=8");
    world.queue(QueueSpec.ROOT, 1, "gpu=4");
    world.queue("other", 1, "");
    submitSingles("default", 4);
    submitSingles("other", 4);
    world.settle();
    assertThat(List.of(gpusOf("default"), gpusOf("other"))).containsExactly(2L, 2L);
  }

  @Test
  void admittedGroupsThatCannotRunHoldNoQuota() {
    world.nodes("node", 3, "cpu=8");
    world.queue("default", 1, "cpu=20");
    world.submit(gang("oversized").pods(1, "cpu=9").minResources("cpu=9"));
    world.submit(gang("podless").minMember(1).minResources("cpu=20"));
    world.settle();
    world.submit(gang("small").pods(3, "cpu=6").minResources("cpu=18"));
    world.settle();
    assertThat(world.nodesOf("small")).hasSize(3);
  }

  @Test
  void aGroupWhosePodsAreGoneHoldsNothing() {
    world.node("node", "cpu=8");
    world.queue("default", 1, "cpu=4");
    for (int revision = 0; revision < 3; revision++) {
      world.submit(gang("web" + revision).pods(1, "cpu=3").minResources("cpu=4"));
      world.settle();
      assertThat(world.nodesOf("web" + revision)).hasSize(1);
      world.deletePodsOf("web" + revision);
    }
  }

  @Test
  void aClosedQueueStartsNoGangButRepairsItsOwn() {
    world.node("node", "gpu=8");
    world.submit(gang("running").pods(2, "gpu=1"));
    world.settle();
    world.put(queue("default").closed());
    world.submit(gang("late").pods(1, "gpu=1"));
    world.delete("running-0");
    world.put(pod("gpu=1").build("replacement", "running"));
    world.settle();
    assertThat(world.reason("late")).isEqualTo("queue default is closed");
    assertThat(world.nodesOf("running")).hasSize(2);
  }

  @Test
  void aGangThatChangesQueueTakesItsUseAlong() {
    world.node("node", "gpu=8");
    world.queue("default", 1, "gpu=2");
    world.queue("other", 1, "");
    GangDraft mover = gang("mover").pods(2, "gpu=1");
    world.submit(mover);
    submitSingles("default", 1);
    world.settle();
    world.putGroup(mover.queue("other"));
    world.runFor(0);
    assertThat(List.of(gpusOf("default"), gpusOf("other"))).containsExactly(1L, 2L);
  }

  @Test
  void usageCountsGroupsByPhase() {
    world.node("node", "gpu=4");
    world.queue("default", 2, "");
    submitSingles("default", 5);
    world.settle();
    assertThat(world.engine().queueUsage())
        .containsExactly(
            new QueueUsage(
                "default",
                2,
                0.5,
                1,
                Shorthand.resources("gpu=4"),
                Shorthand.resources("gpu=5"),
                Shorthand.resources("gpu=4"),
                Resources.NONE,
                Shorthand.resources("gpu=4"),
                Resources.NONE,
                Map.of(GroupPhase.RUNNING, 4, GroupPhase.INQUEUE, 1),
                1));
  }

  @Test
  void podsThatOutliveTheirGroupStayChargedToItsQueue() {
    world.node("node", "gpu=8");
    world.queue("default", 1, "gpu=1");
    submitSingles("default", 2);
    world.settle();
    world.apply(new Event.RemoveGroup(world.store().groups.get("default0").ref()));
    world.terminate("default0-0");
    world.settle();
    assertThat(world.nodesOf("default1")).isEmpty();

    world.delete("default0-0");
    world.runFor(0);
    assertThat(world.nodesOf("default1")).hasSize(1);
  }

  private void submitSingles(String queue, int count) {
    for (int index = 0; index < count; index++) {
      world.submit(gang(queue + index).pods(1, "gpu=1").queue(queue));
    }
  }

  private long gpusOf(String queue) {
    return world.engine().queueUsage().stream()
        .filter(usage -> usage.name().equals(queue))
        .mapToLong(usage -> usage.allocated().amounts().getOrDefault(Shorthand.GPU, 0L))
        .sum();
  }
}
