package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static io.merapi.engine.world.QueueDraft.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Booking;
import io.merapi.engine.spec.HostPort;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.world.GangDraft;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.World;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReservationTest {
  private static final long MINUTE = 60_000;

  private final World world = new World();

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aStreamOfSmallJobsDoesNotStarveALargeOne(boolean evicts) {
    world.configure(evicts ? PolicyDraft.shipped() : PolicyDraft.withoutEviction());
    world.node("node", "gpu=8");
    IntStream.range(0, 8).forEach(index -> world.start(gang("first" + index).pods(1, "gpu=1")));
    world.start(gang("large").pods(1, "gpu=8").priority(evicts ? 0 : 1));

    for (int index = 0; index < 8; index++) {
      world.start(gang("more" + index).pods(1, "gpu=1"));
      world.finish("first" + index);
    }

    assertThat(world.nodesOf("large")).hasSize(1);
    assertThat(world.evictor().evicted())
        .hasSize(evicts ? 7 : 0)
        .allMatch(pod -> pod.startsWith("more"));
  }

  @Test
  void aQueuesLimitIsReservedAsNodesAre() {
    world.configure(PolicyDraft.withoutEviction());
    world.nodes("node", 4, "gpu=8");
    world.queue("default", 1, "gpu=2");
    world.start(gang("first").pods(1, "gpu=1"));
    world.start(gang("large").pods(2, "gpu=1").minResources("gpu=2"));
    world.start(gang("small").pods(1, "gpu=1"));
    assertThat(world.nodesOf("small")).isEmpty();

    world.finish("first");

    assertThat(world.nodesOf("large")).hasSize(2);
  }

  @Test
  void aShortJobIsBackfilledAndALongOneWaits() {
    fourNodesOfWhichTwoAreBusyForAnHour();
    world.submit(gang("long").pods(1, "gpu=8").estimate(120 * MINUTE));
    world.start(gang("short").pods(1, pod("gpu=8").activeDeadline(30 * MINUTE)));
    world.runFor(MINUTE);

    assertThat(world.nodesOf("short")).hasSize(1);
    assertThat(world.report("large").booking())
        .isEqualTo(new Booking(List.of("node-0", "node-1", "node-2", "node-3"), 60 * MINUTE));
    assertThat(world.reason("long"))
        .isEqualTo(
            "the gang needs 8 nvidia.com/gpu, but what is free is reserved for PodGroup test/large, and it is not known to end before that gang can start");

    world.runFor(29 * MINUTE - 1);
    world.finish("short");
    world.runFor(30 * MINUTE);
    world.finish("busy");
    assertThat(world.nodesOf("large")).hasSize(4);
    assertThat(world.report("large").booking()).isNull();

    world.finish("large");
    assertThat(world.nodesOf("long")).hasSize(1);
  }

  @Test
  void aLongJobUsesWhatTheHolderWillNotNeedOnceAWiderJobHasEnded() {
    world.nodes("node", 6, "gpu=8");
    world.start(gang("busy").pods(4, "gpu=8").estimate(60 * MINUTE));
    world.start(gang("large").pods(4, "gpu=8"));
    world.start(gang("long").pods(2, "gpu=8").estimate(600 * MINUTE));
    world.runFor(MINUTE);

    assertThat(world.nodesOf("long")).hasSize(2);
    assertThat(world.report("large").booking())
        .isEqualTo(new Booking(world.nodesOf("busy").stream().sorted().toList(), 60 * MINUTE));
  }

  @ParameterizedTest
  @CsvSource({
    "720, 600, 1, 0, short",
    "0, 600, 1, 0, older",
    // It has waited for longer than the head start, is larger, or gives no estimate.
    "720, 600, 1, 600, older",
    "720, 600, 2, 0, older",
    "720, , 1, 0, older"
  })
  void aShortJobPassesOnlyALongOneThatIsNoLargerAndNotMuchOlder(
      int headStart, @Nullable Integer estimate, int gpus, int age, String expected) {
    world.configure(PolicyDraft.withoutEviction().headStart(headStart * MINUTE));
    world.node("node", "gpu=2");
    world.start(gang("busy").pods(1, "gpu=2"));
    world.start(gang("holder").pods(1, "gpu=2"));
    GangDraft older = gang("older").pods(1, "gpu=" + gpus);
    world.start(estimate == null ? older : older.estimate(estimate * MINUTE));
    world.runFor(age * MINUTE);
    world.start(gang("short").pods(1, "gpu=1").estimate(10 * MINUTE));
    world.finish("busy");
    world.runFor(MINUTE);

    assertThat(world.nodesOf("holder")).hasSize(1);
    assertThat(Stream.of("older", "short").filter(name -> world.report(name).booking() != null))
        .containsExactly(expected);
  }

  @Test
  void theShortestIsBackfilledFirst() {
    fourNodesOfWhichTwoAreBusyForAnHour();
    world.submit(gang("slow").pods(2, "gpu=8").estimate(50 * MINUTE));
    world.start(gang("quick").pods(2, "gpu=8").estimate(10 * MINUTE));

    assertThat(world.nodesOf("quick")).hasSize(2);
  }

  @Test
  void aBackfilledJobRunsToItsEstimateAndIsRecalledOnlyAfterThat() {
    fourNodesOfWhichTwoAreBusyForAnHour();
    world.start(gang("short").pods(1, "gpu=8").estimate(30 * MINUTE));
    world.finish("busy");

    world.runFor(30 * MINUTE - 1);
    assertThat(world.evictor().evicted()).isEmpty();
    assertThat(world.report("large").booking().estimatedStart()).isEqualTo(30 * MINUTE);
    world.runFor(1);
    assertThat(world.nodesOf("large")).hasSize(4);
  }

  @Test
  void aLoanOutlivesARestart() {
    fourNodesOfWhichTwoAreBusyForAnHour();
    world.start(gang("borrower").pods(1, "gpu=8"));
    assertThat(world.nodesOf("borrower")).hasSize(1);
    world.runFor(MINUTE);

    world.restart();
    world.finish("busy");

    assertThat(world.evictor().evicted()).containsExactly("borrower-0");
    assertThat(world.nodesOf("large")).hasSize(4);
  }

  @Test
  void nothingIsLentThatCouldNotBeTakenBack() {
    fourNodesOfWhichTwoAreBusyForAnHour();

    world.budget("budget", "app=guarded", 1);
    world.start(gang("marked").pods(1, "gpu=8").notPreemptable());
    world.start(gang("guarded").pods(1, pod("gpu=8").labelled("app=guarded")));

    assertThat(Stream.of("marked", "guarded").map(world::nodesOf)).allMatch(List::isEmpty);
  }

  @Test
  void aStrictQueueLendsWhatItsWaitingJobCannotUseYet() {
    world.configure(PolicyDraft.shipped().sharing(Policy.Sharing.CAPACITY));
    world.nodes("node", 2, "cpu=100");
    world.put(
        queue("strict")
            .ordering(QueueSpec.Ordering.FIFO)
            .deserved("cpu=200")
            .capability("cpu=200"));
    world.start(gang("running").pods(1, "cpu=100").queue("strict"));
    world.start(gang("waiting").pods(2, "cpu=100").queue("strict"));

    world.start(gang("forGood").pods(1, "cpu=100").notPreemptable());
    world.start(gang("borrower").pods(1, "cpu=100"));
    assertThat(world.nodesOf("borrower")).hasSize(1);

    world.finish("running");
    assertThat(world.nodesOf("waiting")).hasSize(2);
  }

  @Test
  void gangsThatCouldNeverFitHoldNothing() {
    world.configure(PolicyDraft.withoutEviction());
    world.nodes("node", 3, "cpu=8");
    world.queue("default", 1, "cpu=20");
    world.stranger("daemon", pod("cpu=1").runningOn("node-0"));
    world.start(gang("oversized").pods(1, "cpu=9").minResources("cpu=9"));
    world.start(gang("alsoOversized").pods(1, "cpu=9").minResources("cpu=9"));
    world.start(gang("besideTheDaemon").pods(1, pod("cpu=8").selecting("host=node-0")));

    world.start(gang("small").pods(1, pod("cpu=4").selecting("host=node-0")));
    world.settle();

    assertThat(world.nodesOf("small")).hasSize(1);
    assertThat(world.reason("oversized")).contains("none is large enough");
    assertThat(world.store().groupReports.values()).allMatch(report -> report.booking() == null);
  }

  @Test
  void theNodesThatWillBeFreeFirstAreReservedAndTheRestAreUsed() {
    world.configure(PolicyDraft.withoutEviction());
    world.nodes("node", 2, "gpu=8");
    world.start(gang("late").pods(1, pod("gpu=4").selecting("host=node-0")).estimate(90 * MINUTE));
    world.start(gang("soon").pods(1, pod("gpu=6").selecting("host=node-1")).estimate(20 * MINUTE));
    world.start(gang("large").pods(1, "gpu=8"));

    world.start(gang("small").pods(1, "gpu=2"));
    world.runFor(MINUTE);

    assertThat(world.report("large").booking())
        .isEqualTo(new Booking(List.of("node-1"), 20 * MINUTE));
    assertThat(world.nodesOf("small")).containsExactly("node-0");
  }

  @Test
  void roomThatALaterHolderWaitsForIsNoReasonToDelayAnEarlierOne() {
    world.configure(PolicyDraft.withoutEviction().reservations(2));
    world.node("node", "gpu=8");
    world.start(gang("soon").pods(1, "gpu=2").estimate(10 * MINUTE));
    world.start(gang("late").pods(1, "gpu=4").estimate(90 * MINUTE));
    world.start(gang("first").pods(1, "gpu=4"));
    world.start(gang("second").pods(1, "gpu=3"));

    world.start(gang("small").pods(1, "gpu=1"));
    world.runFor(10 * MINUTE);
    world.finish("soon");

    assertThat(world.nodesOf("first")).hasSize(1);
  }

  @Test
  void aGangHasOnlyTheRightsOfTheMembersThatItReservesFor() {
    world.configure(PolicyDraft.withoutEviction().reservations(2));
    world.node("node", "gpu=10");
    world.put(queue("guaranteed").guarantee("gpu=2"));
    world.start(gang("busy").pods(1, "gpu=4"));
    world.start(gang("large").pods(1, "gpu=8"));
    world.runFor(MINUTE);

    world.start(
        gang("mixed")
            .pods(1, pod("gpu=1").selecting("host=none"))
            .pods(1, "gpu=8")
            .minMember(1)
            .queue("guaranteed"));
    world.runFor(10 * MINUTE);

    assertThat(world.report("large").booking()).isNotNull();
    assertThat(world.engine().nextDeadline()).as("the engine's next alarm").isEmpty();
  }

  @Test
  void aDriverThatIsWaitedForGetsTheExecutorThatItNeedsToEnd() {
    world.configure(PolicyDraft.withoutEviction());
    world.node("node", "cpu=8");
    world.start(gang("spark").pods(1, pod("cpu=1").role("driver")));
    world.start(gang("large").pods(1, "cpu=8"));

    world.put(pod("cpu=2").role("executor").build("first", "spark"));
    world.put(pod("cpu=2").role("executor").build("second", "spark"));
    world.settle();

    assertThat(world.nodesOf("spark")).hasSize(2);
  }

  @Test
  void aHostPortIsReservedToo() {
    world.configure(PolicyDraft.withoutEviction());
    world.node("node", "cpu=8,gpu=8");
    world.start(gang("busy").pods(1, "gpu=8"));
    world.start(gang("large").pods(1, pod("gpu=8").listening(HostPort.EVERY_ADDRESS, 80)));

    world.start(gang("rival").pods(1, pod("cpu=1").listening(HostPort.EVERY_ADDRESS, 80)));
    world.start(gang("harmless").pods(1, "cpu=1"));

    assertThat(world.nodesOf("rival")).isEmpty();
    assertThat(world.nodesOf("harmless")).hasSize(1);
  }

  @Test
  void aHigherPriorityTakesReservedRoom() {
    world.configure(PolicyDraft.withoutEviction());
    fourNodesOfWhichTwoAreBusyForAnHour();

    world.start(gang("urgent").pods(1, "gpu=8").priority(1));

    assertThat(world.nodesOf("urgent")).hasSize(1);
  }

  @Test
  void withoutThePluginAnSlaJumpsNoQueue() {
    world.configure(PolicyDraft.withoutEviction());
    fourNodesOfWhichTwoAreBusyForAnHour();

    world.start(gang("impatient").pods(1, "gpu=8").slaWaitingTime(1));
    world.runFor(MINUTE);

    assertThat(world.nodesOf("impatient")).isEmpty();
  }

  @Test
  void anSlaBringsAGangsTurnForward() {
    world.configure(PolicyDraft.withoutEviction().with(Policy.Feature.SLA));
    fourNodesOfWhichTwoAreBusyForAnHour();
    world.start(gang("promised").pods(3, "gpu=8").priority(-1).slaWaitingTime(10 * MINUTE));

    world.runFor(9 * MINUTE);
    assertThat(world.report("promised").booking()).isNull();
    world.runFor(2 * MINUTE);
    assertThat(world.report("promised").booking()).isNotNull();
    assertThat(world.report("large").booking()).isNull();

    world.finish("busy");
    assertThat(world.nodesOf("promised")).hasSize(3);
  }

  private void fourNodesOfWhichTwoAreBusyForAnHour() {
    world.nodes("node", 4, "gpu=8");
    world.start(gang("busy").pods(2, "gpu=8").estimate(60 * MINUTE));
    world.start(gang("large").pods(4, "gpu=8"));
  }
}
