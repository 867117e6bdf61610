package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static io.merapi.engine.world.QueueDraft.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.Shorthand;
import io.merapi.engine.world.World;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Situations in which a gang that is owed room could wait for ever. */
class StarvationTest {
  private static final long MINUTE = 60_000;

  private final World world = new World();

  @Test
  void whatIsKeptForADriversExecutorsCanBePreempted() {
    world.node("node", "cpu=8");
    world.start(gang("spark").pods(1, "cpu=1").minResources("cpu=6"));
    world.start(gang("urgent").pods(1, "cpu=4").minResources("cpu=4").priority(100));
    world.runFor(60 * MINUTE);

    assertThat(world.nodesOf("urgent")).hasSize(1);
  }

  @Test
  void aNodeWithAServiceIsReservedLast() {
    world.nodes("node", 2, "gpu=8");
    world.start(gang("service").pods(1, pod("gpu=1").endless().selecting("host=node-0")));
    for (int index = 0; index < 4; index++) {
      world.start(gang("job" + index).pods(1, pod("gpu=2").selecting("host=node-1")));
    }
    world.start(gang("large").pods(1, "gpu=8"));
    for (int index = 4; index < 7; index++) {
      world.start(gang("fill" + index).pods(1, "gpu=2"));
    }
    for (int index = 0; index < 20; index++) {
      world.submit(gang("job" + (index + 4)).pods(1, "gpu=2"));
      world.runFor(60 * MINUTE);
      world.finish("job" + index);
    }

    assertThat(world.nodesOf("large")).hasSize(1);
  }

  @Test
  void eachNodePoolHasItsOwnReservation() {
    world.node("a30", "gpu=8", "pool=a30");
    world.node("h200", "gpu=8", "pool=h200");
    world.start(gang("service").pods(1, pod("gpu=1").selecting("pool=a30")));
    world.start(gang("stuck").pods(1, pod("gpu=8").selecting("pool=a30")));
    for (int index = 0; index < 8; index++) {
      world.start(gang("job" + index).pods(1, pod("gpu=1").selecting("pool=h200")));
    }
    world.start(gang("large").pods(1, pod("gpu=8").selecting("pool=h200")));
    for (int index = 0; index < 8; index++) {
      world.start(gang("job" + (index + 8)).pods(1, pod("gpu=1").selecting("pool=h200")));
      world.finish("job" + index);
      world.runFor(60 * MINUTE);
    }

    assertThat(world.nodesOf("large")).hasSize(1);
  }

  @Test
  void aGangAtItsNodeGroupsLimitLeavesTheReservationToOthers() {
    world.configure(PolicyDraft.withoutEviction());
    for (int index = 0; index < 2; index++) {
      world.node("node-" + index, "gpu=8", "volcano.sh/nodegroup-name=h200");
    }
    world.put(queue("a").limitedIn("h200", "gpu=8").priority(1));
    world.start(gang("week").pods(1, "gpu=8").queue("a"));
    for (int index = 0; index < 8; index++) {
      world.start(gang("job" + index).pods(1, "gpu=1"));
    }
    world.start(gang("next").pods(1, "gpu=8").queue("a"));
    world.start(gang("large").pods(1, "gpu=8"));
    for (int index = 0; index < 8; index++) {
      world.start(gang("job" + (index + 8)).pods(1, "gpu=1"));
      world.finish("job" + index);
      world.runFor(60 * MINUTE);
    }

    assertThat(world.nodesOf("large")).hasSize(1);
  }

  @Test
  void aGroupWithoutPodsIsAdmittedOnceASiblingQueueHasPassedIt() {
    world.configure(PolicyDraft.withoutEviction());
    world.nodes("node", 4, "gpu=8");
    world.put(queue("team").capability("gpu=8"));
    world.put(queue("a").under("team"));
    world.put(queue("b").under("team"));
    for (int index = 0; index < 8; index++) {
      world.start(gang("job" + index).pods(1, "gpu=1").queue("a"));
    }
    world.start(gang("kubeflow").minMember(2).minResources("gpu=4").queue("b"));
    for (int index = 0; index < 8; index++) {
      world.start(gang("job" + (index + 8)).pods(1, "gpu=1").queue("a"));
      world.finish("job" + index);
      world.runFor(60 * MINUTE);
    }

    assertThat(world.report("kubeflow").phase()).isEqualTo(GroupPhase.INQUEUE);
  }

  @Test
  void overcommitAdmitsAGroupThatAnotherQueueHasPassed() {
    world.configure(PolicyDraft.withoutEviction().overcommitFactor(1.2));
    world.node("node", "gpu=8");
    world.put(queue("b"));
    for (int index = 0; index < 10; index++) {
      world.start(gang("job" + index).pods(1, "gpu=1"));
    }
    world.start(gang("kubeflow").minMember(2).minResources("gpu=4").queue("b"));
    for (int index = 0; index < 8; index++) {
      world.start(gang("job" + (index + 10)).pods(1, "gpu=1"));
      world.finish("job" + index);
      world.runFor(60 * MINUTE);
    }

    assertThat(world.report("kubeflow").phase()).isEqualTo(GroupPhase.INQUEUE);
  }

  @Test
  void gangsThatWaitForTheirOwnQuotaIdleNoNodes() {
    world.configure(PolicyDraft.withoutEviction());
    world.nodes("node", 4, "gpu=8");
    world.queue("a", 1, "gpu=8");
    world.queue("b", 1, "gpu=8");
    world.start(gang("early").pods(2, "gpu=8"));
    world.start(gang("a1").pods(1, "gpu=8").queue("a"));
    world.start(gang("b1").pods(1, "gpu=8").queue("b"));
    world.finish("early");
    world.start(gang("a2").pods(1, "gpu=8").queue("a"));
    world.start(gang("b2").pods(1, "gpu=8").queue("b"));
    world.runFor(MINUTE);
    world.start(gang("other").pods(2, "gpu=8"));
    world.runFor(60 * MINUTE);

    assertThat(world.nodesOf("other")).hasSize(2);
  }

  @Test
  void aGuaranteeOfCpuDoesNotShieldBorrowedGpus() {
    world.node("node", "cpu=64,gpu=8");
    world.put(queue("borrower").guarantee("cpu=16,gpu=2"));
    for (int index = 0; index < 8; index++) {
      world.start(gang("b" + index).pods(1, "cpu=2,gpu=1").queue("borrower"));
    }
    world.start(gang("owner").pods(4, "cpu=2,gpu=1"));
    world.runFor(MINUTE);

    assertThat(world.nodesOf("owner")).hasSize(4);
  }

  @Test
  void aSiblingThatFillsTheCpusCostsAQueueNoneOfItsGpus() {
    world.configure(PolicyDraft.shipped().sharing(Policy.Sharing.HIERARCHICAL_DRF));
    world.node("node", "cpu=10,gpu=10");
    world.put(queue("sci"));
    world.put(queue("eng"));
    world.put(queue("etl").under("eng"));
    world.put(queue("ml").under("eng"));
    for (int index = 0; index < 10; index++) {
      world.submit(gang("etl" + index).pods(1, "cpu=1").queue("etl"));
    }
    world.settle();
    for (int index = 0; index < 10; index++) {
      world.submit(gang("ml" + index).pods(1, pod("gpu=1").controlled()).queue("ml"));
    }
    world.settle();
    for (int index = 0; index < 10; index++) {
      world.submit(gang("sci" + index).pods(1, pod("gpu=1").controlled()).queue("sci"));
    }
    world.settle();

    assertThat(List.of(world.gpusOf("sci"), world.gpusOf("ml"))).containsExactly(5L, 5L);
  }

  @Test
  void aGangThatWaitsForAServiceKeepsNoOtherFromItsTurn() {
    world.configure(PolicyDraft.withoutEviction());
    world.nodes("node", 2, "gpu=8");
    world.start(gang("service").pods(1, pod("gpu=1").endless().selecting("host=node-0")));
    world.start(gang("job").pods(1, pod("gpu=4").selecting("host=node-1")));
    world.start(gang("stuck").pods(1, pod("gpu=8").selecting("host=node-0")));

    world.start(gang("large").pods(1, "gpu=8"));
    world.settle();

    assertThat(world.report("large").booking().nodes()).containsExactly("node-1");
  }

  @Test
  void cordonedNodesAreNobodysShare() {
    world.node("node", "gpu=8");
    NodeSpec drained = Shorthand.node("drained", "gpu=8", "");
    NodeSpec.Taint cordon =
        new NodeSpec.Taint("node.kubernetes.io/unschedulable", "", "NoSchedule");
    world.apply(
        new Event.PutNode(
            new NodeSpec(
                drained.name(), drained.labels(), List.of(cordon), drained.allocatable())));
    world.put(queue("early"));
    world.start(gang("elastic").pods(8, "gpu=1").minMember(1).queue("early"));

    world.start(gang("late").pods(4, "gpu=1"));
    world.start(gang("later").pods(4, "gpu=1"));

    assertThat(world.gpusOf("default")).isEqualTo(4);
  }
}
