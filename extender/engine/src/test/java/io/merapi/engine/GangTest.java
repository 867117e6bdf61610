package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Reason;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.world.GangDraft;
import io.merapi.engine.world.Store;
import io.merapi.engine.world.World;
import java.util.List;
import org.junit.jupiter.api.Test;

class GangTest {
  private final World world = new World();

  @Test
  void ofTwoGangsThatEachNeedMostOfTheClusterOneStartsAndTheOtherHoldsNothing() {
    world.nodes("node", 4, "gpu=8");
    world.submit(gang("first").pods(3, "gpu=8"));
    world.submit(gang("second").pods(3, "gpu=8"));
    world.settle();
    assertThat(world.nodesOf("first")).hasSize(3);
    assertThat(world.nodesOf("second")).isEmpty();

    world.deletePodsOf("first");
    world.runFor(0);
    assertThat(world.nodesOf("second")).hasSize(3);
  }

  @Test
  void nobodyStartsUntilTheLastMemberExists() {
    world.node("node", "gpu=8");
    world.submit(gang("train").pods(2, "gpu=1").minMember(3).hint("its Job is suspended"));
    world.settle();
    assertThat(world.nodesOf("train")).isEmpty();
    assertThat(world.report("train").reason())
        .isEqualTo(
            new Reason(
                Reason.Cause.MISSING_MEMBERS,
                "the gang has 2 of the 3 pods that it needs; its Job is suspended"));

    world.put(pod("gpu=1").build("late", "train"));
    world.settle();
    assertThat(world.nodesOf("train")).hasSize(3);
  }

  @Test
  void aGangThatCannotStartDoesNotBlockASmallerOneBehindIt() {
    world.node("node", "gpu=8");
    world.submit(gang("large").pods(3, "gpu=4").priority(9));
    world.submit(gang("small").pods(2, "gpu=4"));
    world.settle();
    assertThat(world.nodesOf("small")).hasSize(2);
  }

  @Test
  void theMinimumIncludesEachTasksOwn() {
    world.node("node", "gpu=3");
    world.submit(
        gang("train")
            .pods(3, pod("gpu=1").role("worker"))
            .pods(1, pod("gpu=1").role("chief"))
            .minMember(3)
            .minTaskMember("chief", 1));
    world.settle();
    assertThat(world.nodesOf("train")).hasSize(3);
    assertThat(world.nodeOf("train-3")).isEqualTo("node");
  }

  @Test
  void aTaskThatLacksPodsIsNamed() {
    world.node("node", "gpu=8");
    world.submit(
        gang("train").pods(3, pod("gpu=1").role("worker")).minMember(2).minTaskMember("chief", 1));
    world.settle();
    assertThat(world.nodesOf("train")).isEmpty();
    assertThat(world.report("train").reason())
        .isEqualTo(
            new Reason(
                Reason.Cause.MISSING_TASK_MEMBERS, "task chief has 0 of the 1 pods that it needs"));
  }

  @Test
  void taskMinimumsThatExceedTheGroupsAreIgnoredAsInVolcano() {
    world.node("node", "gpu=1");
    world.submit(
        gang("train").pods(2, pod("gpu=1").role("worker")).minMember(1).minTaskMember("worker", 2));
    world.settle();
    assertThat(world.nodesOf("train")).hasSize(1);
  }

  @Test
  void mixedSizesFindThePlacementThatEveryGreedyOrderMisses() {
    world.nodes("node", 2, "cpu=10");
    world.submit(gang("mixed").pods(1, "cpu=5").pods(1, "cpu=4").pods(3, "cpu=3").pods(1, "cpu=2"));
    world.settle();
    assertThat(world.nodesOf("mixed")).hasSize(6);
  }

  @Test
  void aLargeMixedGangFillsTheClusterExactly() {
    world.nodes("node", 20, "cpu=7");
    world.submit(gang("mixed").pods(20, "cpu=3").pods(40, "cpu=2"));
    world.settle();
    assertThat(world.nodesOf("mixed")).hasSize(60);
  }

  @Test
  void aFlexibleMemberLeavesTheOnlyNodeThatAPickyOneCanUse() {
    world.node("a", "cpu=4", "disk=fast");
    world.node("b", "cpu=8");
    world.submit(gang("train").pods(1, "cpu=4").pods(1, pod("cpu=1").selecting("disk=fast")));
    world.settle();
    assertThat(world.nodesOf("train")).containsExactly("b", "a");
  }

  @Test
  void theMinimumIsMadeOfMembersThatFit() {
    world.node("node", "cpu=4");
    world.submit(gang("train").pods(1, "cpu=9").pods(2, "cpu=2").minMember(2));
    world.settle();
    assertThat(world.nodeOf("train-0")).isNull();
    assertThat(world.nodesOf("train")).hasSize(2);
  }

  @Test
  void extraMembersStartAsRoomAllowsAndThoseOfHigherPriorityFirst() {
    world.node("a", "gpu=3");
    world.submit(gang("elastic").pods(3, "gpu=1").pods(2, pod("gpu=1").priority(5)).minMember(1));
    world.settle();
    assertThat(world.store().membersOf("elastic"))
        .map(PodSpec::holdsRoom)
        .containsExactly(true, false, false, true, true);

    world.node("b", "gpu=2");
    world.settle();
    assertThat(world.nodesOf("elastic")).hasSize(5);
  }

  @Test
  void anotherGangsMinimumGoesBeforeExtraMembers() {
    world.node("node", "gpu=4");
    world.submit(gang("elastic").pods(4, "gpu=1").minMember(1));
    world.submit(gang("rigid").pods(2, "gpu=1"));
    world.settle();
    assertThat(world.nodesOf("elastic")).hasSize(2);
    assertThat(world.nodesOf("rigid")).hasSize(2);
  }

  @Test
  void freedRoomGoesByPriorityAndThenByAge() {
    world.submit(gang("old").pods(1, "gpu=8"));
    world.submit(gang("new").pods(1, "gpu=8"));
    world.submit(gang("urgent").pods(1, "gpu=8").priority(1));
    for (String next : List.of("urgent", "old", "new")) {
      world.node("for-" + next, "gpu=8");
      world.settle();
      assertThat(world.nodesOf(next)).containsExactly("for-" + next);
    }
  }

  @Test
  void aGangThatHasLostAMemberIsRepairedBeforeAnyOtherStarts() {
    world.nodes("node", 2, "gpu=8");
    world.submit(gang("train").pods(2, "gpu=8"));
    world.settle();
    world.queue("idle", 100, "");
    world.submit(gang("filler").pods(1, "gpu=8").queue("idle").priority(9).neverPreempting());
    world.delete("train-1");
    world.put(pod("gpu=8").build("replacement", "train"));
    world.settle();
    assertThat(world.nodesOf("train")).hasSize(2);
  }

  @Test
  void finishedMembersCountTowardTheMinimum() {
    world.node("node", "gpu=2");
    world.submit(gang("train").pods(2, "gpu=1"));
    world.settle();
    world.end("train-0", PodSpec.Phase.SUCCEEDED);
    world.end("train-1", PodSpec.Phase.FAILED);
    world.put(pod("gpu=1").build("retry", "train"));
    world.settle();
    assertThat(world.nodeOf("retry")).isEqualTo("node");
  }

  @Test
  void aGangStartsOnlyWhenItsMinResourcesAreFree() {
    world.node("node", "cpu=8");
    world.stranger("other", pod("cpu=4").runningOn("node"));
    world.submit(gang("spark").pods(1, "cpu=1").minResources("cpu=6"));
    world.settle();
    assertThat(world.reason("spark"))
        .isEqualTo("the gang needs 6 cpu, but the cluster has 4 free of 8 in all");

    world.delete("other");
    world.runFor(0);
    assertThat(world.nodesOf("spark")).hasSize(1);
  }

  @Test
  void driversDoNotFillTheRoomThatTheirExecutorsWillNeed() {
    world.node("node", "cpu=8");
    world.submit(gang("first").pods(1, "cpu=1").minResources("cpu=6"));
    world.submit(gang("second").pods(1, "cpu=1").minResources("cpu=6"));
    world.settle();
    assertThat(world.reason("second")).endsWith("and 5 kept for the minResources of running gangs");

    world.put(pod("cpu=5").build("executor", "first"));
    world.settle();
    assertThat(world.nodesOf("second")).isEmpty();

    world.delete("executor");
    world.runFor(0);
    assertThat(world.nodesOf("second")).hasSize(1);
  }

  @Test
  void absurdAmountsWaitAndDisturbNobody() {
    world.node("node", "memory=100");
    world.submit(gang("absurd").pods(3, "memory=" + Long.MAX_VALUE));
    world.submit(gang("endless").pods(1, "memory=1").minMember(Integer.MAX_VALUE));
    world.submit(gang("modest").pods(1, "memory=100"));
    world.settle();
    assertThat(world.store().pods.values())
        .filteredOn(PodSpec::holdsRoom)
        .map(Store::groupOf)
        .containsExactly("modest");
  }

  @Test
  void raisingTheMinResourcesOfARunningGangKeepsNothingFromOthers() {
    world.node("node", "cpu=8");
    GangDraft typo = gang("typo").pods(1, "cpu=1").minResources("cpu=1");
    world.submit(typo);
    world.settle();
    world.putGroup(typo.minResources("cpu=500"));
    for (String name : List.of("before-restart", "after-restart")) {
      world.submit(gang(name).pods(1, "cpu=1").minResources("cpu=1"));
      world.settle();
      assertThat(world.nodesOf(name)).hasSize(1);
      world.restart();
    }
  }
}
