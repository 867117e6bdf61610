package io.merapi.engine.numa;

import static io.merapi.engine.numa.NumaPods.pod;
import static io.merapi.engine.world.GangDraft.gang;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.NodeChoice;
import io.merapi.engine.spec.NumaLayout;
import io.merapi.engine.spec.NumaLayout.Alignment;
import io.merapi.engine.spec.NumaReport;
import io.merapi.engine.spec.NumaReport.Naming;
import io.merapi.engine.spec.NumaWish;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.world.CardDraft;
import io.merapi.engine.world.GangDraft;
import io.merapi.engine.world.PodDraft;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.World;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NumaTest {
  private final World world = new World();

  @ParameterizedTest
  @CsvSource({"SINGLE_NUMA_NODE, false", "SINGLE_NUMA_NODE, true", "RESTRICTED, false"})
  void eightLikePodsGoToAnEmptyNodeAtOnce(Alignment alignment, boolean podScope) {
    Machine machine = machine("a", alignment, podScope, "cpu=32,gpu=4,hca=4");
    for (int index = 0; index < 9; index++) {
      world.start(gang("job" + index).pods(1, pod("cpu=7,gpu=1,hca=1")));
    }

    assertThat(machine.arrived()).hasSize(8);
    machine.catchUp();
  }

  @Test
  void soDoEightWithInitContainers() {
    Machine machine = machine("a", Alignment.SINGLE_NUMA_NODE, false, "cpu=32,gpu=4");
    world.start(gang("train").pods(8, pod("init cpu=2; cpu=8,gpu=1")));

    assertThat(machine.arrived()).hasSize(8);
    machine.catchUp();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          RESTRICTED       | false | 1 | gpu=8,hca=8
          RESTRICTED       | false | 1 | init cpu=120,gpu=8; cpu=120,gpu=8,hca=8
          RESTRICTED       | true  | 1 | init cpu=2; cpu=2; cpu=200,gpu=8,hca=8
          RESTRICTED       | false | 1 | cpu=2; cpu=200,gpu=8,hca=8; cpu=1
          SINGLE_NUMA_NODE | true  | 2 | init cpu=1; cpu=96,gpu=4,hca=4
          SINGLE_NUMA_NODE | false | 4 | cpu=48,gpu=2,hca=2; cpu=2
          SINGLE_NUMA_NODE | false | 8 | cpu=24,gpu=1,hca=1
          SINGLE_NUMA_NODE | false | 8 | cpu=24,gpu=1,hca=1; cpu=2
          SINGLE_NUMA_NODE | true  | 8 | init cpu=1; cpu=1; cpu=24,gpu=1,hca=1
          """)
  void ordinaryWorkersFillAMachineOfTwoSockets(
      Alignment alignment, boolean podScope, int workers, String containers) {
    Machine machine = machine("a", alignment, podScope, "cpu=112,gpu=4,hca=4");
    world.start(gang("train").pods(workers, pod(containers)));

    assertThat(machine.arrived()).as(() -> reason("train")).hasSize(workers);
  }

  /** Each init container gets a CPU of NUMA node 0, and the kubelet keeps its pod there. */
  @Test
  void anInitContainerWithAWholeCpuLeavesTheSecondSocketIdle() {
    single("a", "cpu=112,gpu=4");
    world.start(gang("train").pods(8, pod("init cpu=1; cpu=24,gpu=1")));

    assertThat(reason("train")).contains("room for 4 of the 8 pods");
  }

  @Test
  void aLauncherGoesWithAWorkerThatSpansTheMachine() {
    Machine machine = machine("a", Alignment.RESTRICTED, false, "cpu=64,gpu=4");
    world.start(gang("train").pods(1, pod("cpu=100,gpu=8")).pods(1, pod("cpu=2")));

    assertThat(machine.arrived()).hasSize(2);
  }

  @Test
  void aPodThatIsSafeInOnlyOneOrderFollowsTheReport() {
    Machine machine =
        machine("a", Alignment.SINGLE_NUMA_NODE, false, List.of("cpu=8,gpu=1", "cpu=8"));
    world.start(gang("first").pods(1, pod("cpu=6,gpu=1")));
    world.start(gang("second").pods(1, pod("cpu=6")));

    assertThat(reason("second"))
        .contains(
            "1 node with topology policy single-numa-node, and NUMA nodes that are not sure to hold"
                + " 6 cpu as well as the pods on their way there");

    machine.catchUp();
    machine.catchUp();

    assertThat(machine.numaNodesOf("second-0")).containsExactly(1);
  }

  /** C50. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aPodEndsJustAsAnotherIsBound(boolean isAdmittedFirst) {
    Machine machine = single("a", "cpu=8");
    world.start(gang("old").pods(1, pod("cpu=6")));
    machine.catchUp();
    world.start(gang("new").pods(1, pod("cpu=6")));
    if (isAdmittedFirst) {
      machine.admit("new-0", new Random(0));
    }
    world.finish("old");
    world.start(gang("third").pods(1, pod("cpu=6")));
    world.start(gang("fourth").pods(1, pod("cpu=4")));

    assertThat(world.nodesOf("third")).containsExactly("a");
    machine.catchUp();
    assertThat(machine.numaNodesOf("third-0")).isNotEqualTo(machine.numaNodesOf("new-0"));
    assertThat(reason("fourth")).contains("no NUMA node with 4 cpu free");
  }

  @Test
  void aPodInFlightMayBeWhereOneThatHasEndedPushedIt() {
    Machine machine =
        machine("a", Alignment.SINGLE_NUMA_NODE, false, List.of("cpu=8", "cpu=8,gpu=1"));
    world.start(gang("old").pods(1, pod("cpu=6")));
    machine.catchUp();
    world.start(gang("new").pods(1, pod("cpu=6")));
    machine.admit("new-0", new Random(0));
    world.finish("old");
    world.start(gang("third").pods(1, pod("cpu=6,gpu=1")));

    assertThat(machine.numaNodesOf("new-0")).containsExactly(1);
    assertThat(world.nodesOf("third")).isEmpty();
  }

  @Test
  void aReportThatNamesNobodyCountsNoPodTwice() {
    Machine machine = single("a", "cpu=8");
    world.start(gang("old").pods(1, pod("cpu=6")));
    machine.admit("old-0", new Random(0));
    machine.reportNamelessly();
    world.start(gang("new").pods(1, pod("cpu=6")));
    // The next takes over the same CPUs, so the report stays as it is.
    world.finish("old");
    world.start(gang("third").pods(1, pod("cpu=6")));
    world.start(gang("fourth").pods(1, pod("cpu=4")));

    assertThat(machine.arrived()).containsExactly("new-0", "third-0");
  }

  @Test
  void roomThatOnlyAReportFreesWakesAGang() {
    NumaLayout layout = ((Event.PutNuma) single("a", "cpu=8").snapshot()).report().layout();
    world.apply(
        new Event.PutNuma(
            "a",
            new NumaReport(
                layout,
                List.of(new NumaReport.Holding(null, List.of(4, 4))),
                List.of(),
                Naming.EXACTLY,
                Map.of())));
    world.start(gang("large").pods(1, pod("cpu=6")));
    assertThat(world.nodesOf("large")).isEmpty();

    world.apply(
        new Event.PutNuma(
            "a", new NumaReport(layout, List.of(), List.of(), Naming.EXACTLY, Map.of())));
    world.runFor(0);

    assertThat(world.nodesOf("large")).containsExactly("a");
  }

  @Test
  void aReportThatHasOutlivedItsPodsHoldsNothingAfterARestart() {
    Machine machine = single("a", "cpu=8");
    world.start(gang("gone").pods(1, pod("cpu=6")));
    world.start(gang("stays").pods(1, pod("cpu=6")));
    machine.catchUp();
    world.finish("gone");
    world.restart();
    world.start(gang("next").pods(1, pod("cpu=6")));
    world.start(gang("last").pods(1, pod("cpu=4")));

    assertThat(machine.arrived()).containsExactly("next-0");
  }

  @Test
  void aPlanIsDroppedIfAStrangerSpoilsIt() {
    Machine machine =
        machine("a", Alignment.SINGLE_NUMA_NODE, false, List.of("cpu=8,gpu=1", "cpu=8"));
    world.submit(gang("train").pods(1, pod("cpu=6,gpu=1")));
    world.decide();
    world.stranger("stranger", pod("cpu=4").runningOn("a"));
    world.runFor(0);
    machine.catchUp();

    assertThat(reason("train")).contains("no NUMA node with 6 cpu and 1 nvidia.com/gpu free");
  }

  @Test
  void victimsAreChosenSoThatOneNumaNodeComesFree() {
    Machine machine = single("a", "cpu=8");
    world.start(gang("firm").pods(1, pod("cpu=4").notPreemptable()));
    for (String name : List.of("beside", "x", "y")) {
      machine.catchUp();
      world.start(gang(name).pods(1, pod("cpu=4")));
    }
    machine.catchUp();
    world.start(gang("high").priority(1).pods(1, pod("cpu=8")));
    world.settle();
    machine.catchUp();

    assertThat(world.evictor().evicted()).containsExactlyInAnyOrder("x-0", "y-0");
    assertThat(machine.numaNodesOf("high-0")).containsExactly(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aGangWaitsAWhileForAReportBeforeItEvicts(boolean isReported) {
    Machine machine =
        machine("a", Alignment.SINGLE_NUMA_NODE, false, List.of("cpu=8,gpu=1", "cpu=8"));
    world.start(gang("low").pods(1, pod("cpu=6,gpu=1")));
    world.start(gang("high").priority(1).pods(1, pod("cpu=6")));
    world.runFor(5_000);
    if (isReported) {
      machine.catchUp();
    }
    world.settle();

    assertThat(world.nodesOf("high")).containsExactly("a");
    assertThat(world.evictor().evicted()).hasSize(isReported ? 0 : 1);
  }

  @Test
  void aReservationKeepsItsNumaNode() {
    Machine machine = single("a", "cpu=8");
    world.start(gang("short").estimate(60_000).pods(1, pod("cpu=4")));
    machine.catchUp();
    world.start(gang("long").pods(1, pod("cpu=5").endless()));
    machine.catchUp();
    world.start(gang("large").pods(1, pod("cpu=8")));
    // The node's total has room for it beside the large one, but it would land on NUMA node 0.
    world.start(gang("small").pods(1, pod("cpu=2").notPreemptable()));

    assertThat(world.nodesOf("small")).isEmpty();
    world.finish("short");
    assertThat(world.nodesOf("large")).containsExactly("a");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SINGLE_NUMA_NODE | false | cpu=9                  | and no NUMA node that is large enough for 9 cpu
          SINGLE_NUMA_NODE | true  | cpu=6; cpu=6           | and no NUMA node that is large enough for 12 cpu
          RESTRICTED       | false | cpu=2,gpu=4            | would put 2 cpu on 1 but 4 nvidia.com/gpu on 2 of them
          SINGLE_NUMA_NODE | false | cpu=6; cpu=6; cpu=4    | no NUMA node with 4 cpu free after the pod's earlier containers
          SINGLE_NUMA_NODE | false | cpu=6; init cpu=2; cpu=4 | no NUMA node with 4 cpu free where the kubelet would put the init container
          """)
  void aPodThatNoKubeletWouldAdmitSaysWhyAndHoldsNothing(
      Alignment alignment, boolean podScope, String containers, String words) {
    machine("a", alignment, podScope, "cpu=8,gpu=2");
    world.start(gang("odd").pods(1, pod(containers)));

    assertThat(reason("odd")).contains(alignment.policy(), words);
    assertThat(world.report("odd").booking()).isNull();
  }

  @Test
  void theSearchIsBoundedOnSixteenNumaNodes() {
    machine("a", Alignment.RESTRICTED, false, Collections.nCopies(16, "cpu=8"));
    world.start(gang("odd").pods(1, pod("cpu=57; cpu=58")));

    assertThat(reason("odd")).contains("too many ways of admission");
  }

  @Test
  void soItIsForHundredsOfContainers() {
    machine("a", Alignment.SINGLE_NUMA_NODE, false, Collections.nCopies(4, "cpu=128"));
    String containers =
        IntStream.range(0, 300)
            .mapToObj(index -> index % 8 == 7 ? "cpu=1" : "init cpu=" + (1 + index % 31))
            .collect(Collectors.joining("; "));
    world.start(gang("odd").pods(2, pod(containers)));

    assertThat(reason("odd")).contains("300 containers");
  }

  @Test
  void andForHundredsThatRunTogether() {
    machine("a", Alignment.SINGLE_NUMA_NODE, false, Collections.nCopies(8, "cpu=64"));
    GangDraft gang = gang("odd");
    for (int cpus = 20; cpus < 28; cpus++) {
      gang = gang.pods(1, pod("cpu=1; ".repeat(38) + "cpu=" + cpus));
    }
    world.start(gang);

    assertThat(reason("odd")).contains("single-numa-node");
  }

  @Test
  void bestEffortRefusesNothing() {
    machine("a", Alignment.BEST_EFFORT, false, "cpu=8,gpu=2");
    world.start(gang("odd").pods(1, pod("cpu=2,gpu=4")));

    assertThat(world.nodesOf("odd")).containsExactly("a");
  }

  @ParameterizedTest
  @CsvSource({"1, wide", "0, narrow"})
  void theWeightPrefersFewerNumaNodes(int weight, String chosen) {
    NodeChoice shipped = NodeChoice.DEFAULT;
    Map<NodeChoice.Score, Integer> weights = new HashMap<>(shipped.weights());
    weights.compute(NodeChoice.Score.NUMA, (_, _) -> weight == 0 ? null : weight);
    world.configure(
        PolicyDraft.shipped()
            .nodeChoice(
                new NodeChoice(
                    weights,
                    Map.of(),
                    false,
                    shipped.strategy(),
                    Map.of(),
                    Map.of(),
                    shipped.domains(),
                    true)));
    machine("narrow", Alignment.BEST_EFFORT, false, Collections.nCopies(4, "cpu=4"));
    machine("wide", Alignment.BEST_EFFORT, false, "cpu=8");
    world.start(gang("job").pods(1, pod("cpu=6")));

    assertThat(world.nodesOf("job")).containsExactly(chosen);
  }

  @Test
  void withoutThePluginNothingIsPredicted() {
    single("a", "cpu=8");
    world.start(gang("large").pods(1, pod("cpu=9")));
    assertThat(world.nodesOf("large")).isEmpty();

    world.configure(PolicyDraft.shipped().without(Policy.Feature.NUMA));
    world.runFor(0);

    assertThat(world.nodesOf("large")).containsExactly("a");
  }

  @Test
  void aPodsOwnPolicyHoldsOnlyWithThePlugin() {
    world.node("plain", "cpu=8");
    machine("other", Alignment.BEST_EFFORT, false, "cpu=4");
    world.start(
        gang("job").pods(1, PodDraft.pod("cpu=1").aligning(new NumaWish(List.of(), "restricted"))));
    assertThat(reason("job"))
        .contains(
            "1 node with no Numatopology, where the pod asks for topology policy restricted",
            "1 node with topology policy best-effort, where");

    world.configure(PolicyDraft.shipped().without(Policy.Feature.NUMA));
    world.runFor(0);

    assertThat(world.nodesOf("job")).hasSize(1);
  }

  @Test
  void aSharedGpuIsChosenBesideTheCpusIfOneWillDo() {
    Machine machine = single("a", "cpu=8");
    world.put(CardDraft.node("a", 10, 10));
    machine.locateCards(Map.of("a/0", 0b10, "a/1", 0b01));
    for (String name : List.of("near", "far")) {
      world.start(gang(name).pods(1, pod("cpu=2").sharing(6)));
    }

    assertThat(world.cardsOf("near")).containsExactly("a/1");
    assertThat(world.cardsOf("far")).containsExactly("a/0");
  }

  private String reason(String group) {
    world.settle();
    return world.reason(group);
  }

  private Machine single(String name, String eachOfTwo) {
    return machine(name, Alignment.SINGLE_NUMA_NODE, false, eachOfTwo);
  }

  private Machine machine(String name, Alignment alignment, boolean podScope, String eachOfTwo) {
    return machine(name, alignment, podScope, List.of(eachOfTwo, eachOfTwo));
  }

  private Machine machine(String name, Alignment alignment, boolean podScope, List<String> sizes) {
    return new Machine(world, name, alignment, podScope, 0, sizes);
  }
}
