package io.merapi.e2e.scheduling;

import static io.merapi.e2e.fixture.Cluster.await;
import static io.merapi.e2e.fixture.Workloads.WHOLE_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.GPU_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.nodes;
import static io.merapi.sandbox.cluster.ClusterObjects.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.scheduling.PodGroupStatus.Phase;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.e2e.fixture.Workloads;
import io.merapi.sandbox.simulator.Simulator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@OnSandbox
class CompetingGangsTest {

  @Test
  void gangsWhosePodsArriveInterleavedTakeTheClusterInTurn(Cluster cluster) {
    cluster.create(nodes("host", 6, GPU_NODE));
    List<String> names = List.of("red", "green", "blue", "white");
    List<Gang> gangs = names.stream().map(name -> Gang.named(name).pods(4, WHOLE_NODE)).toList();
    gangs.forEach(gang -> cluster.create(gang.podGroup()));

    for (int member = 0; member < 4; member++) {
      for (Gang gang : gangs) {
        cluster.create(gang.members().get(member));
      }
    }

    List<String> waiting = new ArrayList<>(names);
    List<String> turns = new ArrayList<>();
    while (!waiting.isEmpty()) {
      String winner = awaitWinner(cluster, waiting);
      waiting.remove(winner);
      turns.addAll(Collections.nCopies(4, winner));
      cluster.awaitRunning(winner, 4);
      waiting.forEach(loser -> cluster.awaitWaiting(loser, "needs 32 nvidia.com/gpu"));
      cluster.deletePods(winner);
    }
    assertThat(cluster.history().bindings()).isEqualTo(turns);
    assertThat(everNominated(cluster)).isEqualTo(turns);
  }

  @Test
  void aStreamOfShortGangsOfManySizesAllFinish(Cluster cluster) {
    cluster.create(nodes("host", 4, GPU_NODE));
    cluster.create(List.of(queue("north", 1, "nvidia.com/gpu=24"), queue("south", 2, "")));
    List<Gang> gangs =
        IntStream.range(0, 16)
            .mapToObj(number ->
                Gang.named("gang" + number)
                    .queue(number % 2 == 0 ? "north" : "south")
                    // Nothing would make these pods again if they were evicted.
                    .annotation("volcano.sh/preemptable", "false")
                    .pods(
                        1 + number % 3,
                        "nvidia.com/gpu=" + (8 - number % 5),
                        pod ->
                            pod.editMetadata()
                                .addToAnnotations(Simulator.DURATION, "300ms")
                                .endMetadata()))
            .toList();

    gangs.forEach(cluster::submit);

    gangs.forEach(
        gang -> cluster.awaitGroupPhase(gang.podGroup().getMetadata().getName(), Phase.COMPLETED));
  }

  @Test
  void aGangOfMorePodsThanAreUsuallyNominatedAtOnceStarts(Cluster cluster) {
    fillWithOneGang(cluster, 35);
  }

  @Test
  @Tag("rig")
  void aGangOfAThousandPodsStarts(Cluster cluster) {
    fillWithOneGang(cluster, 125);
  }

  private static void fillWithOneGang(Cluster cluster, int nodes) {
    cluster.create(nodes("host", nodes, GPU_NODE));

    cluster.submit(Gang.named("huge").pods(8 * nodes, "cpu=1,nvidia.com/gpu=1"));

    cluster.awaitGroupPhase("huge", Phase.RUNNING);
    assertThat(cluster.awaitRunning("huge", 8 * nodes).stream().distinct()).hasSize(nodes);
  }

  private static String awaitWinner(Cluster cluster, List<String> gangs) {
    return await()
        .until(
            () -> gangs.stream().filter(gang -> !cluster.nodesOf(gang).isEmpty()).findAny(),
            Optional::isPresent)
        .orElseThrow();
  }

  /** A nomination holds room too. This gives each such pod's gang, in the order of nominating. */
  private static List<String> everNominated(Cluster cluster) {
    return cluster.history().states(Pod.class).stream()
        .filter(pod -> pod.getStatus().getNominatedNodeName() != null)
        .map(pod -> Map.entry(pod.getMetadata().getName(), Workloads.workloadOf(pod)))
        .distinct()
        .map(Map.Entry::getValue)
        .toList();
  }
}
