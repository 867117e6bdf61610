package io.merapi.engine;

import static io.merapi.engine.Measurements.measure;
import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.spec.Habits;
import io.merapi.engine.spec.LoadPolicy;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.World;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RealLoadTest {
  private static final long MINUTE = 60_000;

  private final World world = new World();

  @BeforeEach
  void twoNodes() {
    world.node("a", "cpu=10,memory=100");
    world.node("b", "cpu=10,memory=100");
    world.configure(usage(LoadPolicy.Estimator.DEFAULT));
  }

  @Test
  void theIdleNodeWinsThoughItIsTheMoreRequested() {
    world.stranger("sleeper", pod("cpu=8").runningOn("b"));
    world.runFor(10 * MINUTE);
    measure(world, "a=60,b=5");
    world.start(gang("job").pods(1, "cpu=1"));
    assertThat(world.nodesOf("job")).containsExactly("b");
  }

  @Test
  void aGangWaitsForAHotNodeToCool() {
    measure(world, "a=81,b=10/90");
    world.start(gang("job").pods(1, "cpu=1"));
    world.settle();
    assertThat(world.reason("job"))
        .contains("1 node with a CPU load above 80%", "1 node with a memory load above 80%");

    world.takeDecisions();
    measure(world, "a=95,b=10/85");
    world.settle();
    assertThat(world.takeDecisions()).isEmpty();

    measure(world, "a=80,b=10/90");
    assertThat(world.nodesOf("job")).containsExactly("a");
  }

  @Test
  void aBurstIsSpreadByItsEstimates() {
    measure(world, "a=0,b=14");
    IntStream.range(0, 8).forEach(index -> world.submit(gang("job" + index).pods(1, "cpu=1")));
    world.runFor(0);
    assertThat(IntStream.range(0, 8).mapToObj(index -> world.nodeOf("job" + index + "-0")))
        .filteredOn("a"::equals)
        .hasSize(5);
  }

  @Test
  void aBurstStopsAtTheLimitAndGoesOnAsItsPodsProveIdle() {
    measure(world, "a=70,b=99");
    world.start(gang("service").pods(10, "cpu=1").minMember(1));
    assertThat(world.nodesOf("service")).hasSize(2);

    world.runFor(MINUTE);
    measure(world, "a=70,b=99");
    assertThat(world.nodesOf("service")).hasSize(2);

    world.runFor(9 * MINUTE);
    measure(world, "a=70,b=99");
    assertThat(world.nodesOf("service")).hasSize(4);
  }

  @Test
  void aGangDoesNotShutItsOwnMembersOut() {
    measure(world, "a=70,b=99");
    world.start(gang("job").pods(10, "cpu=1"));
    assertThat(world.nodesOf("job")).hasSize(10).containsOnly("a");
  }

  @Test
  void limitsCountByTheBurstRatioAndEmptyRequestsByTheNominalAmounts() {
    world.configure(usage(new LoadPolicy.Estimator(0, 0.5, 1, 1, 3000, 0)));
    measure(world, "a=0,b=99");
    world.start(gang("bursty").pods(1, pod("cpu=1").having(new Habits(8000, 0, false))));
    world.start(gang("modest").pods(5, "").minMember(1));
    assertThat(world.nodesOf("modest")).hasSize(2);
  }

  @Test
  void requestsStandInWhereNothingIsMeasured() {
    world.stranger("holder", pod("cpu=3").runningOn("b"));
    measure(world, "a=20");
    world.start(gang("first").pods(1, "cpu=1"));
    assertThat(world.nodesOf("first")).containsExactly("a");

    measure(world, "a=90");
    world.start(gang("second").pods(1, "cpu=1"));
    assertThat(world.nodesOf("second")).containsExactly("b");

    measure(world, "");
    world.start(gang("third").pods(1, "cpu=8"));
    assertThat(world.nodesOf("third")).containsExactly("a");
  }

  @Test
  void aBrokenGangIsRepairedOnAHotNode() {
    world.start(gang("job").pods(2, pod("cpu=6").controlled()));
    measure(world, "a=99,b=99");
    world.lose("job-1");
    world.runFor(MINUTE);
    assertThat(world.nodesOf("job")).hasSize(2);
  }

  @Test
  void roomThatVictimsHavePaidForIsTakenThoughItGrowsHot() {
    world.evictor().stopAfter(() -> 20_000L);
    world.start(gang("low").pods(2, "cpu=10"));
    world.start(gang("high").pods(1, "cpu=10").priority(1));
    assertThat(world.evictor().evicted()).hasSize(2);
    measure(world, "a=99,b=99");
    world.settle();
    assertThat(world.nodesOf("high")).hasSize(1);
  }

  @Test
  void nobodyIsEvictedFromANodeThatIsTooHotToUse() {
    world.start(gang("low").pods(2, "cpu=10"));
    measure(world, "a=99,b=99");
    world.start(gang("high").pods(1, "cpu=10").priority(1));
    world.settle();
    assertThat(world.evictor().evicted()).isEmpty();

    world.runFor(10 * MINUTE);
    measure(world, "a=99,b=50");
    world.settle();
    assertThat(world.nodesOf("high")).containsExactly("b");
  }

  @Test
  void noPodIsEvictedForItsEstimate() {
    measure(world, "a=70,b=99");
    world.start(gang("low").pods(1, "cpu=2"));
    world.start(gang("high").pods(1, "cpu=6").priority(1));
    world.settle();
    assertThat(world.evictor().evicted()).isEmpty();
    assertThat(world.reason("high")).contains("2 nodes with a CPU load above 80%");
  }

  @Test
  void turningThePluginOffOpensTheHotNodes() {
    measure(world, "a=99,b=99");
    world.start(gang("job").pods(1, "cpu=1"));
    world.configure(PolicyDraft.shipped());
    world.runFor(0);
    assertThat(world.nodesOf("job")).hasSize(1);
  }

  @Test
  void lentCapacityIsNoDeviceForServicesToKeepAwayFrom() {
    world.configure(PolicyDraft.shipped());
    world.node("a", "cpu=10,memory=100," + Resources.BATCH_CPU + "=5000");
    world.stranger("holder", pod("cpu=3").runningOn("a"));
    world.start(gang("service").pods(1, "cpu=1"));
    assertThat(world.nodesOf("service")).containsExactly("a");
  }

  private static PolicyDraft usage(LoadPolicy.Estimator estimator) {
    return PolicyDraft.shipped()
        .loads(
            new LoadPolicy(
                10 * MINUTE, new LoadPolicy.Weights(50, 1, 1), 0.8, 0.8, estimator, null));
  }
}
