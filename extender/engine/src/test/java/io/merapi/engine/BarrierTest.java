package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.protocol.Verdict;
import io.merapi.engine.spec.HostPort;
import io.merapi.engine.time.Timing;
import io.merapi.engine.world.KubeScheduler;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.Shorthand;
import io.merapi.engine.world.World;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BarrierTest {
  private final World world = new World();
  private final KubeScheduler scheduler = world.scheduler();

  @Test
  void bindsAreHeldUntilTheWholeMinimumHasArrived() {
    planPair();
    bringToBarrier("pair-0");
    assertThat(scheduler.held()).containsExactly("pair-0");
    assertThat(scheduler.binding()).isEmpty();

    bringToBarrier("pair-1");
    assertThat(scheduler.binding()).containsExactly("pair-0", "pair-1");
  }

  @Test
  void onlyThePlannedNodeIsAccepted() {
    planPair();
    Set<String> all = world.store().nodes.keySet();
    assertThat(world.engine().filter("pair-1", null, all))
        .isEqualTo(new Verdict.Accepted("node-1"));
    assertThat(world.engine().arrive("pair-1", "node-2")).isInstanceOf(Verdict.Refused.class);
    assertThat(world.engine().filter("unheard-of", null, all)).isInstanceOf(Verdict.Refused.class);
  }

  @Test
  void anUngatedPodIsRefusedWithItsReason() {
    world.node("node", "gpu=8");
    world.submit(gang("pair").pods(2, "gpu=8"));
    world.settle();
    assertThat(world.engine().filter("pair-0", null, Set.of("node")))
        .isEqualTo(new Verdict.Refused(world.reason("pair")));
  }

  @Test
  void aMemberMovesToANodeThatKubeSchedulerAccepts() {
    planPair();
    scheduler.acceptOnly((_, node) -> !node.equals("node-1"));
    world.runFor(0);
    assertThat(world.nodesOf("pair")).containsExactly("node-0", "node-2");
  }

  @Test
  void theWholeGangMovesWhenItsRackHasNoOtherNodeForAMember() {
    world.rack("small", 2, "gpu=8");
    world.rack("large", 3, "gpu=8");
    scheduler.acceptOnly((_, node) -> !node.equals("small-1"));
    world.submit(gang("pair").pods(2, "gpu=8").withinTier(1));
    world.settle();
    assertThat(world.nodesOf("pair")).hasSize(2).allMatch(node -> node.startsWith("large"));
  }

  @Test
  void membersSwapNodesWhenOneCanOnlyUseTheOthers() {
    world.nodes("node", 2, "gpu=8");
    scheduler.acceptOnly((pod, node) -> pod.equals("pair-0") || node.equals("node-0"));
    world.submit(gang("pair").pods(2, "gpu=8"));
    world.decide();
    bringToBarrier("pair-0");
    world.settle();
    assertThat(world.nodesOf("pair")).containsExactly("node-1", "node-0");
  }

  @Test
  void aGangWithARefusedMemberBindsNobodyHoldsNothingAndStartsOnceItIsAccepted() {
    planPair();
    scheduler.acceptOnly((pod, _) -> !pod.equals("pair-1"));
    world.submit(gang("rival").pods(3, "gpu=8"));
    world.settle();
    assertThat(world.nodesOf("pair")).isEmpty();
    assertThat(world.reason("pair"))
        .isEqualTo("pod pair-1 was refused by kube-scheduler: " + KubeScheduler.REFUSAL);
    assertThat(world.nodesOf("rival")).hasSize(3);

    world.deletePodsOf("rival");
    scheduler.acceptOnly((_, _) -> true);
    world.settle();
    assertThat(world.nodesOf("pair")).hasSize(2);
  }

  @Test
  void anotherMemberStandsInForOneThatIsRefused() {
    world.nodes("node", 2, "gpu=8");
    scheduler.acceptOnly((pod, _) -> !pod.equals("trio-0"));
    world.submit(gang("trio").pods(3, "gpu=8").minMember(2));
    world.settle();
    assertThat(world.nodesOf("trio")).hasSize(2);
  }

  @Test
  void aRefusalThatSoonPassesCostsNoPlan() {
    planPair();
    world.apply(new Event.SchedulerRefused("pair-1", "a stale cache", false));
    world.pass(Timing.DEFAULT.refusalGrace() - 1);
    world.settle();
    assertThat(world.takeDecisions()).noneMatch(Decision.Withdraw.class::isInstance);
  }

  @Test
  void aRefusalAfterTheFilterDropsThePlanAtOnce() {
    planPair();
    bringToBarrier("pair-0");
    scheduler.filter("pair-1");
    world.apply(new Event.SchedulerRefused("pair-1", "its volume failed", true));
    world.decide();
    assertThat(scheduler.held()).isEmpty();
    assertThat(scheduler.nominated()).isEmpty();
  }

  @Test
  void aLateMemberFailsEveryHeldCallAndTheGangTriesAgain() {
    planPair();
    bringToBarrier("pair-0");
    world.pass(Timing.DEFAULT.timeToArrive(2, false) - 1);
    assertThat(scheduler.held()).hasSize(1);

    world.pass(1);
    assertThat(scheduler.held()).isEmpty();
    assertThat(scheduler.nominated()).isEmpty();

    world.settle();
    assertThat(world.nodesOf("pair")).hasSize(2);
  }

  @Test
  void aGangWithVolumesToProvisionGetsLongerAndSaysSo() {
    world.node("node", "gpu=8");
    world.submit(gang("train").pods(2, pod("gpu=8").needingVolumes()).minMember(1));
    world.decide();
    scheduler.filter("train-0");
    world.pass(5 * 60_000);
    assertThat(world.reason("train"))
        .contains("waits for its volumes")
        .isEqualTo(world.podReason("train-0"));

    world.settle();
    assertThat(world.takeDecisions()).noneMatch(Decision.Withdraw.class::isInstance);
    assertThat(world.reason("train")).startsWith("an extra pod needs");
  }

  @Test
  void aCallThatWasHungUpNoLongerCounts() {
    planPair();
    bringToBarrier("pair-0");
    scheduler.hangUp("pair-0");
    bringToBarrier("pair-1");
    assertThat(scheduler.binding()).isEmpty();
  }

  static Stream<Named<Consumer<World>>> mishaps() {
    return Stream.of(
        Named.of("a member is deleted", world -> world.delete("pair-1")),
        Named.of("a node goes", world -> world.apply(new Event.RemoveNode("node-0"))),
        Named.of("a node loses a card", world -> world.node("node-0", "gpu=7")),
        Named.of(
            "a stranger takes the room",
            world -> world.stranger("other", pod("gpu=1").runningOn("node-0"))),
        Named.of(
            "a stranger takes the port",
            world ->
                world.stranger("other", pod("").listening("10.0.0.1", 80).runningOn("node-0"))),
        Named.of("the limit is lowered", world -> world.queue("default", 1, "gpu=8")),
        Named.of("the queue goes", world -> world.apply(new Event.RemoveQueue("default"))),
        Named.of("the minimum rises", world -> world.putGroup(gang("pair").minMember(3))),
        Named.of("placing is switched off", world -> world.configure(PolicyDraft.only())));
  }

  @ParameterizedTest
  @MethodSource("mishaps")
  void aPlanThatIsSpoiltAtTheLastMomentBindsNobody(Consumer<World> mishap) {
    planPair();
    bringToBarrier("pair-0");
    scheduler.filter("pair-1");
    mishap.accept(world);
    scheduler.callBind("pair-1");
    assertThat(scheduler.binding()).isEmpty();
    assertThat(scheduler.held()).isEmpty();
  }

  @Test
  void aMemberWhoseBindingFailsKeepsItsRoomFromARival() {
    planPair();
    bringToBarrier("pair-0");
    bringToBarrier("pair-1");
    world.submit(gang("rival").pods(2, "gpu=8").priority(9).neverPreempting());
    scheduler.failBinding("pair-1", "denied");
    world.settle();
    assertThat(world.nodesOf("pair")).hasSize(2);
  }

  @Test
  void aMemberThatCanNeverBeBoundGivesUpItsRoomInTheEnd() {
    planPair();
    bringToBarrier("pair-0");
    world.submit(gang("rival").pods(2, "gpu=8"));
    for (int tries = 0; tries < 20 && scheduler.nominated().containsKey("pair-1"); tries++) {
      bringToBarrier("pair-1");
      scheduler.failBinding("pair-1", "denied");
      world.decide();
    }
    assertThat(scheduler.nominated()).containsKeys("rival-0", "rival-1");
  }

  @Test
  void eachMemberThatNeedsAPeerOutlastsASweepOfKubeScheduler() {
    world.node("node", "cpu=8");
    world.submit(
        gang("chain").pods(4, pod("cpu=1").labelled("app=db").near("app=db", Shorthand.HOST)));
    for (int index = 0; index < 4; index++) {
      world.pass(35_000);
      assertThat(scheduler.nominated()).hasSize(index + 1);
      bringToBarrier("chain-" + index);
    }
    assertThat(scheduler.binding()).hasSize(4);
  }

  @Test
  void noCallIsHeldLongerThanKubeSchedulerWaits() {
    world.node("node", "cpu=8");
    world.submit(
        gang("chain")
            .pods(
                2,
                pod("cpu=1").labelled("app=db").near("app=db", Shorthand.HOST).needingVolumes()));
    world.pass(8 * 60_000);
    bringToBarrier("chain-0");
    world.pass(Timing.LONGEST_BIND_TIMEOUT - 8 * 60_000);
    assertThat(scheduler.held()).isEmpty();
  }

  @Test
  void aGangThatARestartCaughtHalfBoundIsFinishedBeforeItsRivalStarts() {
    planPair();
    bringToBarrier("pair-0");
    bringToBarrier("pair-1");
    scheduler.writeBinding("pair-0");
    world.submit(gang("rival").pods(2, "gpu=8").priority(9).neverPreempting());
    world.restart();
    world.settle();
    assertThat(world.nodesOf("pair")).hasSize(2);
    assertThat(world.nodesOf("rival")).isEmpty();
  }

  @Test
  void extraMembersAreNotNominatedBeforeTheMinimumIsBound() {
    world.node("node", "gpu=8");
    world.submit(gang("elastic").pods(3, "gpu=1").minMember(2));
    world.decide();
    assertThat(scheduler.nominated()).containsOnlyKeys("elastic-0", "elastic-1");
  }

  @Test
  void aBacklogIsHandedOverInPartsButALargeGangWhole() {
    world.node("node", "cpu=2000");
    world.submit(gang("large").pods(1000, "cpu=1"));
    world.submit(gang("next").pods(8, "cpu=1"));
    world.decide();
    assertThat(scheduler.nominated().keySet())
        .hasSize(1000)
        .allMatch(pod -> pod.startsWith("large"));
  }

  @Test
  void whileKubeSchedulerIsDownAPodIsPlannedOnlyOnce() {
    world.node("node", "cpu=8");
    world.submit(gang("train").pods(1, "cpu=1"));
    world.pass(3_600_000);
    assertThat(world.takeDecisions()).filteredOn(Decision.Nominate.class::isInstance).hasSize(1);
    assertThat(world.reason("train")).endsWith("check that it is running");

    world.settle();
    assertThat(world.nodesOf("train")).hasSize(1);
  }

  @Test
  void aLatePodThatStillHasItsGateIsTriedAgainUnasked() {
    world.node("node", "cpu=8");
    world.submit(gang("train").pods(1, pod("cpu=1").stillGated()));
    world.pass(40_000);
    assertThat(world.takeDecisions()).filteredOn(Decision.Nominate.class::isInstance).hasSize(2);
  }

  /** Plans pair-0 for node-0 and pair-1 for node-1, and leaves node-2 free. */
  private void planPair() {
    world.nodes("node", 3, "gpu=8");
    world.submit(gang("pair").pods(2, pod("gpu=8").listening(HostPort.EVERY_ADDRESS, 80)));
    world.decide();
  }

  private void bringToBarrier(String pod) {
    scheduler.filter(pod);
    scheduler.callBind(pod);
  }
}
