package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.HostPort;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.world.PodDraft;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.Shorthand;
import io.merapi.engine.world.World;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The engine must get these right unaided, so no test here lets kube-scheduler correct a plan. */
class FitTest {
  private static final String HOST = Shorthand.HOST;

  private final World world = new World();

  @Test
  void anyExtendedResourceCounts() {
    world.node("gpus-only", "gpu=8");
    world.node("both", "gpu=8,rdma/hca=2");
    assertThat(place(3, pod("gpu=1,rdma/hca=1"))).isEmpty();
    assertThat(world.reason("gang"))
        .isEqualTo("the gang needs 3 rdma/hca, but the cluster has 2 free");
  }

  @Test
  void aPodOfAnotherSchedulerHoldsRoomUntilItEnds() {
    world.node("node", "gpu=8");
    world.stranger("other", pod("gpu=1").runningOn("node"));
    world.terminate("other");
    assertThat(place(1, pod("gpu=8"))).isEmpty();

    world.end("other", PodSpec.Phase.FAILED);
    world.runFor(0);
    assertThat(world.nodesOf("gang")).containsExactly("node");
  }

  @Test
  void aNodeThatComesBackStillHasItsPods() {
    world.node("node", "gpu=8");
    world.stranger("other", pod("gpu=8").runningOn("node"));
    world.apply(new Event.RemoveNode("node"));
    world.decide();
    world.node("node", "gpu=8");
    assertThat(place(1, pod("gpu=1"))).isEmpty();
  }

  @Test
  void anOverCommittedResourceBarsOnlyThePodsThatAskForIt() {
    world.node("node", "cpu=8,gpu=1");
    world.stranger("other", pod("gpu=2").runningOn("node"));
    assertThat(place(1, pod("cpu=1"))).containsExactly("node");
  }

  @Test
  void aNewLabelLetsASelectingPodIn() {
    world.node("node", "gpu=8");
    assertThat(place(1, pod("gpu=1").selecting("model=h100"))).isEmpty();
    assertThat(world.reason("gang")).endsWith("1 node with other labels");

    world.node("node", "gpu=8", "model=h100");
    world.runFor(0);
    assertThat(world.nodesOf("gang")).containsExactly("node");
  }

  @Test
  void aHostPortIsOpenedOnceForEachAddress() {
    world.nodes("node", 3, "cpu=8");
    world.stranger("wide", pod("").listening(HostPort.EVERY_ADDRESS, 80).runningOn("node-0"));
    world.stranger("narrow", pod("").listening("10.0.0.2", 80).runningOn("node-1"));
    assertThat(place(2, pod("cpu=1").listening("10.0.0.1", 80)))
        .containsExactlyInAnyOrder("node-1", "node-2");
  }

  @Test
  void membersThatAvoidEachOtherTakeAZoneEach() {
    zones("a", "a", "b", "c");
    assertThat(place(3, pod("cpu=1").labelled("app=db").avoiding("app=db", "zone")))
        .containsExactlyInAnyOrder("a0", "b2", "c3");
  }

  @Test
  void theAntiAffinityOfARunningPodKeepsNewcomersAway() {
    zones("a", "a");
    world.stranger("hermit", pod("").avoiding("app=db", "zone").runningOn("a0"));
    assertThat(place(1, pod("cpu=1").labelled("app=db"))).isEmpty();

    world.delete("hermit");
    world.runFor(0);
    assertThat(world.nodesOf("gang")).hasSize(1);
  }

  @Test
  void aPodKeepsItsPlaceInLineWhenItsCompanyTakesTheRoomThatWokeBoth() {
    world.node("large", "cpu=2", "zone=a");
    world.node("small", "cpu=1", "zone=a");
    world.configure(PolicyDraft.shipped().reservations(0));
    world.stranger("occupant", pod("cpu=2").runningOn("large"));
    world.submit(gang("cache").pods(1, pod("cpu=2").labelled("app=cache")));
    world.submit(gang("follower").pods(1, pod("cpu=1").near("app=cache", "zone")));
    world.settle();

    world.delete("occupant");
    world.submit(gang("latecomer").pods(1, pod("cpu=1")));
    world.settle();

    assertThat(world.nodesOf("follower")).containsExactly("small");
  }

  @Test
  void aPodWaitsForTheCompanyThatItAsksFor() {
    zones("a", "b");
    assertThat(place(1, pod("cpu=1").near("app=cache", "zone"))).isEmpty();

    world.stranger("cache", pod("").labelled("app=cache").runningOn("b1"));
    world.runFor(0);
    assertThat(world.nodesOf("gang")).containsExactly("b1");
  }

  @Test
  void membersThatWantEachOthersCompanyFindTheZoneThatHoldsThemAll() {
    zones("a", "b", "b");
    assertThat(place(2, pod("cpu=8").labelled("app=db").near("app=db", "zone")))
        .containsExactlyInAnyOrder("b1", "b2");
  }

  @Test
  void aMemberIsPlacedAfterThePeerThatItMustBeNear() {
    zones("a", "b");
    world.submit(
        gang("train")
            .pods(1, pod("cpu=6").near("role=chief", HOST))
            .pods(1, pod("cpu=1").labelled("role=chief")));
    world.runFor(0);
    assertThat(world.nodesOf("train")).containsExactly("a0", "a0");
  }

  @Test
  void spreadKeepsZonesEvenAndSkipsNodesWithoutTheLabel() {
    zones("a", "b");
    world.node("nowhere", "cpu=4");
    assertThat(place(4, pod("cpu=1").labelled("app=web").spreading("app=web", "zone", 1)))
        .containsExactlyInAnyOrder("a0", "a0", "b1", "b1");
  }

  @Test
  void withTooFewDomainsSpreadAllowsOnePodInEach() {
    zones("a", "b");
    assertThat(place(3, pod("cpu=1").labelled("app=web").spreading("app=web", "zone", 3)))
        .isEmpty();
    assertThat(world.reason("gang")).contains("room for 2 of the 3 pods", "topology spread");
  }

  @Test
  void aPodGoesToTheFullestNodeThatHoldsIt() {
    world.nodes("node", 3, "gpu=8");
    world.stranger("some", pod("gpu=5").runningOn("node-1"));
    world.stranger("most", pod("gpu=7").runningOn("node-2"));
    assertThat(place(1, pod("gpu=2"))).containsExactly("node-1");
  }

  @Test
  void aPodThatNeedsNoGpuKeepsOffIdleGpus() {
    world.node("gpus", "cpu=4,gpu=8");
    world.node("plain", "cpu=64");
    assertThat(place(1, pod("cpu=4"))).containsExactly("plain");
  }

  @ParameterizedTest
  @CsvSource({"cpu,busy-cpu", "memory,busy-memory"})
  void theConfiguredWeightsDecideWhatCountsAsFull(String resource, String node) {
    world.configure(PolicyDraft.shipped().packingWeights(Map.of(resource, 5)));
    for (String busy : List.of("cpu", "memory")) {
      world.node("busy-" + busy, "cpu=8,memory=8");
      world.stranger(busy, pod(busy + "=6").runningOn("busy-" + busy));
    }
    assertThat(place(1, pod("cpu=1,memory=1"))).containsExactly(node);
  }

  private void zones(String... zones) {
    for (int index = 0; index < zones.length; index++) {
      world.node(zones[index] + index, "cpu=8", "zone=" + zones[index]);
    }
  }

  private List<String> place(int count, PodDraft pod) {
    world.submit(gang("gang").pods(count, pod));
    world.decide();
    boolean planned = !world.scheduler().nominated().isEmpty();
    world.settle();
    assertThat(world.takeDecisions())
        .filteredOn(Decision.Nominate.class::isInstance)
        .hasSize(planned ? count : 0);
    return world.nodesOf("gang");
  }
}
