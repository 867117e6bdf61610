package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static io.merapi.engine.world.QueueDraft.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.Store;
import io.merapi.engine.world.World;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Situations in which an eviction would kill the wrong job, or help nobody. */
class NeedlessEvictionTest {
  private static final long MINUTE = 60_000;

  private final World world = new World();

  @Test
  void aSmallDriverIsNotTakenInPlaceOfALargerExecutor() {
    world.node("node", "cpu=7");
    world.start(gang("spark").pods(1, pod("cpu=1").role("driver")).minResources("cpu=4"));
    world.runFor(MINUTE);
    for (int index = 0; index < 3; index++) {
      world.put(pod("cpu=2").role("executor").build("exec" + index, "spark"));
    }
    world.runFor(MINUTE);
    world.start(gang("other").pods(1, "cpu=1"));

    assertThat(world.evictor().evicted()).doesNotContain("spark-0");
  }

  @Test
  void survivorsAreNotReleasedWhileALostMemberHoldsTheQuota() {
    world.nodes("node", 3, "gpu=8");
    world.queue("default", 1, "gpu=16");
    world.start(gang("train").pods(2, pod("gpu=8").controlled()));
    world.runFor(60 * MINUTE);
    world.terminate("train-1"); // its node is unreachable, so it stays Terminating
    world.put(Store.again(world.store().pods.get("train-1"), "train-1b"));
    world.runFor(120 * MINUTE);

    assertThat(world.evictor().evicted()).isEmpty();
  }

  @Test
  void executorsEvictForThemselvesOnceTheyExist() {
    world.node("node", "cpu=8");
    world.start(
        gang("elastic").pods(8, pod("cpu=1").controlled()).minMember(1).minResources("cpu=1"));
    world.start(gang("spark").pods(1, pod("cpu=1").role("driver")).minResources("cpu=7"));
    world.runFor(MINUTE);

    assertThat(world.evictor().evicted()).hasSize(1);
    for (int index = 0; index < 3; index++) {
      world.put(pod("cpu=2").role("executor").build("exec" + index, "spark"));
    }
    world.runFor(60 * MINUTE);
    assertThat(world.nodesOf("spark")).hasSize(4);
    assertThat(world.evictor().evicted()).hasSize(7);
  }

  @Test
  void theOnlyRunningPodOfAJobIsNoSurplus() {
    world.node("node", "gpu=8");
    world.start(gang("job").pods(1, pod("gpu=8").controlled()));
    world.finish("job");
    world.put(pod("gpu=8").controlled().build("job-1", "job"));
    world.runFor(600 * MINUTE);
    world.start(gang("equal").pods(1, "gpu=1"));

    assertThat(world.evictor().evicted()).isEmpty();
  }

  @Test
  void aLoanEndsOnceTheLenderHasStarted() {
    world.nodes("node", 2, "gpu=8");
    world.start(gang("busy").pods(1, "gpu=8"));
    world.start(gang("large").pods(2, pod("gpu=8").controlled()));
    world.start(gang("borrower").pods(1, "gpu=8"));
    world.nodes("new", 2, "gpu=8");
    world.runFor(7 * 24 * 60 * MINUTE);

    assertThat(world.nodesOf("large")).hasSize(2);
    PodSpec lost = world.store().pods.get("large-1");
    world.delete("large-1");
    world.apply(new Event.RemoveNode(lost.node()));
    world.put(Store.again(lost, "large-1b"));
    world.runFor(MINUTE);
    assertThat(world.evictor().evicted()).isEmpty();
  }

  @Test
  void beingProtectedWinsAGangNoneOfAnotherQueuesShare() {
    world.configure(PolicyDraft.shipped().sharing(Policy.Sharing.CAPACITY));
    world.nodes("node", 4, "gpu=8");
    world.put(queue("over").deserved("gpu=4"));
    world.put(queue("under").deserved("gpu=28"));
    world.start(gang("busy").pods(1, "gpu=8").queue("over"));
    world.start(gang("greedy").pods(4, "gpu=8").queue("over").notPreemptable());
    world.start(gang("entitled").pods(2, "gpu=8").queue("under"));
    world.runFor(24 * 60 * MINUTE);
    world.finish("busy");

    assertThat(world.evictor().evicted()).isEmpty();
  }

  @Test
  void aBranchWithinWhatItDeservesIsReclaimedFromLast() {
    world.configure(PolicyDraft.shipped().sharing(Policy.Sharing.CAPACITY));
    world.nodes("node", 2, "gpu=8");
    world.put(queue("teamA").deserved("gpu=8"));
    world.put(queue("a1").under("teamA").deserved("gpu=4"));
    world.put(queue("a2").under("teamA").deserved("gpu=4"));
    world.put(queue("b").deserved("gpu=8"));
    for (int index = 0; index < 8; index++) {
      world.start(gang("guest" + index).pods(1, "gpu=1"));
    }
    world.runFor(MINUTE);
    for (int index = 0; index < 8; index++) {
      world.start(gang("a" + index).pods(1, "gpu=1").queue("a1"));
    }
    world.start(gang("b").pods(4, "gpu=1").queue("b"));

    assertThat(world.evictor().evicted()).hasSize(4).allMatch(name -> name.startsWith("guest"));
  }

  @Test
  void anUrgentGangTakesTheRoomThatALesserOneHasCleared() {
    world.nodes("node", 2, "gpu=8");
    world.start(gang("low").pods(1, "gpu=8"));
    world.start(gang("week").pods(1, "gpu=8").priority(5));
    world.runFor(600 * MINUTE);
    world.evictor().leaveStuck(_ -> true);
    world.start(gang("minor").pods(1, "gpu=8").priority(1));
    world.runFor(5_000);
    world.start(gang("urgent").pods(1, "gpu=8").priority(10));

    assertThat(world.evictor().evicted()).containsExactly("low-0");
  }

  @Test
  void roomThatComesFreeAnywayGoesToAMinimumBeforeASurplusMember() {
    world.nodes("node", 3, "gpu=8");
    world.start(gang("leaving").pods(1, "gpu=8").priority(1));
    world.start(gang("low").pods(1, "gpu=8"));
    world.terminate("leaving-0");
    world.start(gang("elastic").pods(2, "gpu=8").minMember(1).priority(1));

    world.start(gang("whole").pods(1, "gpu=8").priority(1));
    world.delete("leaving-0");
    world.runFor(MINUTE);

    assertThat(world.nodesOf("whole")).hasSize(1);
    assertThat(world.evictor().evicted()).isEmpty();
  }

  @Test
  void demandThatCannotRunShrinksNobodysShare() {
    world.nodes("node", 2, "cpu=64,gpu=8");
    world.put(queue("a"));
    world.put(queue("b"));
    world.start(gang("train").pods(2, "cpu=40,gpu=8").queue("a"));
    world.start(
        gang("blocked").pods(1, pod("gpu=8").hinderedBy("names a missing claim")).queue("b"));
    world.start(gang("etl").pods(1, "cpu=32"));

    assertThat(world.evictor().evicted()).isEmpty();
  }

  @Test
  void demandStopsCountingAsSoonAsItsLastNodeGoes() {
    world.configure(PolicyDraft.shipped().reservations(0));
    world.nodes("node", 2, "cpu=6");
    world.node("gpus", "cpu=1,gpu=1");
    world.stranger("daemon", pod("cpu=1").runningOn("gpus"));
    world.put(queue("a"));
    world.put(queue("b"));
    world.start(
        gang("train")
            .pods(2, pod("cpu=3").labelled("app=train").avoiding("app=train", "host"))
            .queue("a"));
    world.start(gang("render").pods(1, "cpu=1,gpu=1").queue("b"));
    world.start(gang("huge").pods(2, "cpu=6").neverPreempting());
    world.runFor(MINUTE);

    world.apply(new Event.RemoveNode("gpus"));
    world.start(gang("etl").pods(1, "cpu=4"));

    assertThat(world.evictor().evicted()).isEmpty();
  }

  @Test
  void anOrderThatIsTakenBackLeavesNoGangInPart() {
    world.configure(PolicyDraft.withoutEviction().with(Policy.Feature.SLA));
    world.node("node", "cpu=8,gpu=4");
    world.start(gang("victim").pods(1, "cpu=4").pods(1, "cpu=1").pods(1, "cpu=3").minMember(2));
    world.start(gang("overdue").pods(1, "cpu=3,gpu=4").slaWaitingTime(1));
    world.start(gang("urgent").pods(1, "cpu=5,gpu=4").priority(1));
    world.runFor(MINUTE);

    world.configure(PolicyDraft.shipped().with(Policy.Feature.SLA));
    world.runFor(MINUTE);

    assertThat(world.evictor().evicted()).hasSize(3);
  }

  @Test
  void aWinnerThatCannotBeBoundEvictsEverMoreRarely() {
    world.node("node", "gpu=8");
    world.start(gang("victim").pods(1, pod("gpu=8").controlled()));
    world.submit(gang("winner").pods(1, "gpu=8").priority(1));
    Random random = new Random(0);
    for (int second = 0; second < 3 * 3600; second++) {
      do {
        world.decide();
        if (world.scheduler().binding().contains("winner-0")) {
          world.scheduler().failBinding("winner-0", "denied by a webhook");
          world.decide();
        }
      } while (world.evictor().step() || world.scheduler().step(random));
      world.pass(1000);
    }

    assertThat(world.evictor().evicted())
        .as("at once, twice, and after 10 and 40 minutes")
        .hasSize(4);
  }

  @Test
  void recalledRoomIsStillKeptAfterARestart() {
    world.nodes("node", 2, "gpu=8");
    world.node("cpu", "cpu=8");
    world.start(gang("service").pods(1, "cpu=1"));
    world.start(gang("busy").pods(1, "gpu=8"));
    world.start(gang("large").pods(2, "gpu=8"));
    world.start(gang("borrower").pods(1, "gpu=8"));
    world.runFor(MINUTE);
    world.start(gang("small").in("other").pods(1, "gpu=8").notPreemptable());
    world.evictor().leaveStuck(_ -> true);
    world.finish("busy");
    world.runFor(5_000);
    world.restart();
    world.runFor(5_000);
    world.delete("borrower-0");
    world.runFor(MINUTE);

    assertThat(world.nodesOf("large")).hasSize(2);
  }

  @Test
  void siblingsUnderATightParentDoNotReclaimBackAndForth() {
    world.configure(PolicyDraft.shipped().sharing(Policy.Sharing.HIERARCHICAL_DRF).reservations(0));
    world.node("node", "cpu=27,gpu=8");
    world.put(queue("team").capability("cpu=9"));
    world.put(queue("blue").under("team").weight(2));
    world.put(queue("green").under("team").weight(3));
    world.start(gang("wide").pods(3, pod("cpu=3").controlled()).queue("blue"));
    world.submit(gang("tiny").pods(1, pod("cpu=2").controlled()).queue("green").priority(1));
    world.submit(gang("train").pods(2, pod("cpu=2,gpu=3").controlled()).queue("green"));

    world.settle();

    assertThat(world.evictor().evicted()).containsExactlyInAnyOrder("wide-0", "wide-1", "wide-2");
  }

  @Test
  void nobodyIsEvictedForALoanThatWouldBeRecalledAtOnce() {
    aReservationThatTheVictimsGoingWouldLetStartElsewhere();

    world.start(gang("winner").pods(1, pod("gpu=8").selecting("host=reserved")).priority(1));

    assertThat(world.evictor().evicted()).isEmpty();
  }

  @Test
  void aWinnerDoesNotOweItsRoomToAHolderThatItsClaimLeftRoomFor() {
    world.configure(PolicyDraft.shipped().sharing(Policy.Sharing.CAPACITY));
    world.put(queue("other"));
    world.node("node", "gpu=13");
    world.start(gang("busy").pods(1, "gpu=4").notPreemptable());
    world.start(gang("victim").pods(2, "gpu=4"));
    world.start(gang("holder").pods(1, "gpu=9").queue("other"));
    world.evictor().leaveStuck(_ -> true);

    world.start(gang("winner").pods(1, "gpu=4").priority(1));
    world.delete("victim-0");
    world.runFor(0);
    world.delete("victim-1");
    world.runFor(MINUTE);

    assertThat(world.nodesOf("winner")).containsExactly("node");
  }

  @Test
  void aWinnerWaitsForItsOwnRoomRatherThanBorrow() {
    aReservationThatTheVictimsGoingWouldLetStartElsewhere();
    world.evictor().leaveStuck(pod -> !pod.equals("victim-0"));

    world.start(gang("winner").pods(1, "gpu=8").priority(1));
    List.of("victim-1", "victim-2").forEach(world::delete);
    world.runFor(MINUTE);

    assertThat(world.nodesOf("winner")).containsExactly("crowded");
  }

  @Test
  void reclaimedRoomIsNotOwedToAGangThatTheVictimsGoingBringsWithinItsShare() {
    world.configure(PolicyDraft.shipped().sharing(Policy.Sharing.CAPACITY));
    world.put(queue("default").deserved("gpu=16"));
    world.put(queue("other").deserved("gpu=16"));
    List.of("reserved", "busy", "crowded").forEach(node -> world.node(node, "gpu=8"));
    world.node("small", "gpu=6");
    world.start(gang("busy").pods(1, pod("gpu=8").selecting("host=busy")).notPreemptable());
    world.submit(
        gang("victim")
            .pods(1, pod("gpu=4").selecting("host=reserved"))
            .pods(2, pod("gpu=4").selecting("host=crowded"))
            .pods(1, pod("gpu=6").selecting("host=small"))
            .queue("other"));
    world.decide();
    world.submit(gang("waiting").pods(2, "gpu=8").queue("other"));
    world.decide();

    world.submit(gang("winner").pods(1, pod("gpu=8").selecting("host=reserved")));
    world.runFor(MINUTE);

    assertThat(world.nodesOf("winner")).hasSize(1);
  }

  @Test
  void aSurplusMemberTakesItsRoomThoughALikeOneNowComesBeforeIt() {
    world.put(queue("other"));
    world.nodes("node", 3, "gpu=4");
    world.start(gang("firm").pods(1, "gpu=4").queue("other").notPreemptable());
    world.start(gang("borrower").pods(2, "gpu=4").minMember(1).queue("other"));
    world.start(gang("lender").pods(3, "gpu=4"));
    world.runFor(MINUTE);
    assertThat(world.report("lender").booking()).isNotNull();
    world.evictor().stopAfter(() -> 10_000);
    world.start(gang("elastic").pods(1, "").pods(1, "gpu=4").minMember(1));
    assertThat(world.evictor().evicted()).containsExactly("borrower-1");

    world.put(pod("gpu=4").build("early", "elastic"));
    world.settle();

    assertThat(world.nodesOf("elastic")).hasSize(2);
  }

  @Test
  void aMinimumIsNotRecalledForWhatItsSurplusHasBorrowed() {
    world.node("node", "gpu=8");
    world.submit(gang("first").pods(1, "gpu=4"));
    world.pass(1_000);
    world.submit(gang("second").pods(1, "gpu=8"));
    world.pass(1_000);

    world.put(pod("gpu=2").build("extra", "first"));
    world.runFor(MINUTE);

    assertThat(world.nodeOf("first-0")).isEqualTo("node");
  }

  private void aReservationThatTheVictimsGoingWouldLetStartElsewhere() {
    world.configure(PolicyDraft.shipped().sharing(Policy.Sharing.CAPACITY));
    world.put(queue("other"));
    List.of("reserved", "busy", "crowded").forEach(node -> world.node(node, "gpu=8"));
    world.start(gang("busy").pods(1, pod("gpu=8").selecting("host=busy")).notPreemptable());
    world.start(
        gang("victim")
            .pods(1, pod("gpu=4").selecting("host=reserved"))
            .pods(2, pod("gpu=4").selecting("host=crowded")));
    world.start(gang("lender").pods(2, "gpu=8").queue("other"));
    world.runFor(MINUTE);
    assertThat(world.report("lender").booking().nodes()).containsExactly("busy", "reserved");
  }
}
