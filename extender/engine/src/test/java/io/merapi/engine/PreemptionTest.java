package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.World;
import java.util.List;
import org.junit.jupiter.api.Test;

class PreemptionTest {
  private static final long MINUTE = 60_000;

  private final World world = new World();

  @Test
  void aHigherPriorityTakesAWholeGangAndKeepsTheRoom() {
    world.nodes("node", 2, "gpu=8");
    world.start(gang("low").pods(2, pod("gpu=8").controlled()));

    world.start(gang("high").pods(1, "gpu=8").priority(1));

    assertThat(world.evictor().evicted()).containsExactlyInAnyOrder("low-0", "low-1");
    assertThat(world.nodesOf("high")).hasSize(1);
    assertThat(world.nodesOf("low")).isEmpty();
  }

  @Test
  void withoutTheActionsNothingIsEvicted() {
    world.configure(PolicyDraft.withoutEviction());
    world.node("node", "gpu=8");
    world.start(gang("low").pods(1, "gpu=8"));

    world.start(gang("high").pods(1, "gpu=8").priority(1));

    assertThat(world.evictor().evicted()).isEmpty();
  }

  @Test
  void nothingIsEvictedForAGangThatWouldStillNotFit() {
    world.nodes("node", 2, "gpu=8");
    world.start(gang("low").pods(1, "gpu=8"));
    world.start(gang("peer").pods(1, "gpu=8").priority(1));

    world.start(gang("high").pods(2, "gpu=8").priority(1));

    assertThat(world.evictor().evicted()).isEmpty();
  }

  @Test
  void freeRoomIsCountedAndTheYoungestGo() {
    world.node("node", "gpu=8");
    for (String name : List.of("old", "middle", "young")) {
      world.start(gang(name).pods(1, "gpu=2"));
      world.runFor(10 * MINUTE);
    }

    world.start(gang("high").pods(1, "gpu=4").priority(1));

    assertThat(world.evictor().evicted()).containsExactly("young-0");
  }

  @Test
  void oneLargeVictimGoesIfThatLosesLessThanManySmallOnes() {
    world.nodes("node", 2, "gpu=4");
    for (int index = 0; index < 4; index++) {
      world.start(gang("small" + index).pods(1, "gpu=1"));
    }
    world.runFor(60 * MINUTE);
    world.start(gang("large").pods(1, "gpu=4"));
    world.runFor(60 * MINUTE);

    world.start(gang("high").pods(1, "gpu=4").priority(1));

    assertThat(world.evictor().evicted()).containsExactly("large-0");
  }

  @Test
  void victimsAreTakenInOneDomain() {
    world.rack("east", 2, "gpu=8");
    world.rack("west", 2, "gpu=8");
    world.start(gang("east0").pods(1, pod("gpu=8").selecting("host=east-0")));
    world.start(gang("east1").pods(1, pod("gpu=8").selecting("host=east-1")).priority(5));
    world.start(gang("west").pods(2, "gpu=8").priority(1));

    world.start(gang("high").pods(2, "gpu=8").priority(2).withinTier(1));

    assertThat(world.evictor().evicted()).containsExactlyInAnyOrder("west-0", "west-1");
    assertThat(world.nodesOf("high")).containsExactlyInAnyOrder("west-0", "west-1");
  }

  @Test
  void surplusMembersGoBeforeAnyWholeGang() {
    world.node("node", "gpu=6");
    world.start(gang("elastic").pods(4, "gpu=1").minMember(2));
    world.runFor(60 * MINUTE);
    world.start(gang("rigid").pods(2, "gpu=1"));

    world.start(gang("high").pods(2, "gpu=1").priority(1));

    assertThat(world.evictor().evicted()).containsExactlyInAnyOrder("elastic-2", "elastic-3");
  }

  @Test
  void aGangThatWouldFallBelowItsMinimumGoesWhole() {
    world.node("node", "gpu=4");
    world.start(gang("elastic").pods(4, "gpu=1").minMember(2));

    world.start(gang("high").pods(3, "gpu=1").priority(1));

    assertThat(world.evictor().evicted()).hasSize(4);
  }

  @Test
  void aMinimumComesBeforeTheSurplusOfItsEquals() {
    world.node("node", "gpu=4");
    world.start(gang("first").pods(4, pod("gpu=1").controlled()).minMember(1));

    world.start(gang("second").pods(4, "gpu=1").minMember(2));

    assertThat(world.nodesOf("first")).hasSize(2);
    assertThat(world.nodesOf("second")).hasSize(2);
  }

  @Test
  void everyMinimumIsPlacedBeforeAnySurplus() {
    world.configure(PolicyDraft.withoutEviction());
    world.submit(gang("high").pods(4, "gpu=1").minMember(1).priority(9));
    world.submit(gang("low").pods(2, "gpu=1"));
    world.node("node", "gpu=4");
    world.settle();

    assertThat(world.nodesOf("high")).hasSize(2);
    assertThat(world.nodesOf("low")).hasSize(2);
  }

  @Test
  void aDriverIsNeverTakenAsSurplus() {
    world.nodes("node", 2, "cpu=4");
    world.start(gang("spark").pods(1, pod("cpu=4").role("driver").selecting("host=node-0")));
    world.runFor(MINUTE);
    world.put(pod("cpu=3").role("executor").build("executor", "spark"));
    world.settle();

    world.start(gang("peer").pods(1, pod("cpu=4").selecting("host=node-0")));

    assertThat(world.evictor().evicted()).isEmpty();
  }

  @Test
  void aQueueAtItsLimitMakesHeadroomByPreempting() {
    world.nodes("node", 2, "gpu=8");
    world.queue("default", 1, "gpu=8");
    world.start(gang("low").pods(1, "gpu=8"));

    world.start(gang("high").pods(1, "gpu=8").minResources("gpu=8").priority(1));

    assertThat(world.evictor().evicted()).containsExactly("low-0");
    assertThat(world.nodesOf("high")).hasSize(1);
  }

  @Test
  void aVictimKeepsItsPlaceInItsQueue() {
    world.node("node", "gpu=8");
    world.start(gang("victim").pods(1, pod("gpu=8").controlled()));
    world.start(gang("later").pods(1, "gpu=8"));
    world.start(gang("high").pods(1, "gpu=8").priority(1));

    world.deletePodsOf("high");
    world.settle();

    assertThat(world.nodesOf("victim")).hasSize(1);
  }

  @Test
  void podsThatAreTerminatingAnywayAreWaitedFor() {
    world.node("node", "gpu=8");
    world.start(gang("leaving").pods(1, "gpu=4"));
    world.start(gang("staying").pods(1, "gpu=4"));
    world.terminate("leaving-0");

    world.submit(gang("high").pods(1, "gpu=4").priority(1));
    world.runFor(10_000);

    assertThat(world.evictor().evicted()).isEmpty();
    assertThat(world.reason("high"))
        .isEqualTo(
            "room is kept for the gang on node, and it waits for pod leaving-0 to terminate");
  }

  @Test
  void aPlanIsDroppedInPlaceOfAnEviction() {
    world.node("node", "gpu=8");
    world.submit(gang("low").pods(1, "gpu=8"));
    world.decide();

    world.start(gang("high").pods(1, "gpu=8").priority(1));

    assertThat(world.evictor().evicted()).isEmpty();
    assertThat(world.nodesOf("high")).hasSize(1);
  }

  @Test
  void aRestartDuringAnEvictionTakesNoMoreVictims() {
    world.node("node", "gpu=8");
    world.start(gang("one").pods(1, pod("gpu=4").controlled()));
    world.start(gang("two").pods(1, pod("gpu=4").controlled()));
    world.submit(gang("high").pods(1, "gpu=4").priority(1));
    world.decide();
    world.evictor().step();

    world.restart();
    world.settle();

    assertThat(world.evictor().evicted()).hasSize(1);
    assertThat(world.nodesOf("high")).hasSize(1);
  }

  @Test
  void aGroupWithoutPodsIsAdmittedIfItCouldPreempt() {
    world.node("node", "gpu=8");
    world.queue("default", 1, "gpu=8");
    world.start(gang("low").pods(1, "gpu=8"));

    world.start(gang("peer").minMember(1).minResources("gpu=8"));
    world.start(gang("high").minMember(1).minResources("gpu=8").priority(1));

    world.settle();

    assertThat(world.report("peer").phase()).isEqualTo(GroupPhase.PENDING);
    assertThat(world.report("high").phase()).isEqualTo(GroupPhase.INQUEUE);
    assertThat(world.evictor().evicted()).isEmpty();
  }
}
