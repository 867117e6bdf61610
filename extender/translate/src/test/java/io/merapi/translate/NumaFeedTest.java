package io.merapi.translate;

import static io.merapi.translate.Manifests.annotated;
import static io.merapi.translate.Manifests.node;
import static io.merapi.translate.Manifests.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.merapi.api.SchedulerNames;
import io.merapi.api.numa.NumaDetails;
import io.merapi.api.numa.Numatopology;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.NumaLayout.Pool;
import io.merapi.engine.spec.NumaReport;
import io.merapi.engine.spec.NumaReport.Holding;
import io.merapi.engine.spec.NumaWish;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NumaFeedTest {
  private static final String SINGLE = "single-numa-node";
  private static final String GPUS =
      """
      "devices": {"nvidia.com/gpu": [{"numa": "0", "ids": ["a", "b"]}, {"numa": "8", "ids": ["c"], "unhealthy": ["d"]}]}
      """;

  @Test
  void theAgentsObjectBecomesPoolsAndHoldings() {
    World world =
        new World(
            topology(
                SINGLE,
                "numares: {cpu: {allocatable: '1,4,6-7'}}",
                """
                {"reservedCpus": "0", "managers": {"topologyScope": "pod"}, %s,
                 "pci": [{"address": "1", "kind": "gpu", "numa": 8, "names": ["GPU-1"]}],
                 "pods": [{"uid": "one", "cpus": "2-3", "devices": {"nvidia.com/gpu": ["a", "d"]}}]}
                """
                    .formatted(GPUS)));

    NumaReport report = lastReport(world);
    assertThat(report.layout().podScope()).isTrue();
    assertThat(report.layout().cores().threads()).isEqualTo(2);
    assertThat(report.layout().pools())
        .containsExactly(
            new Pool("cpu", 0b01, 4, 3),
            new Pool("cpu", 0b10, 4, 4),
            new Pool("nvidia.com/gpu", 0b01, 2, 2),
            new Pool("nvidia.com/gpu", 0b10, 2, 1));
    assertThat(report.holdings()).containsExactly(new Holding("one", List.of(2, 0, 1, 0)));
    assertThat(report.unowned()).containsExactly(0, 1, 0, 0);
    assertThat(report.cards()).containsExactly(entry("GPU-1", 0b10));
    assertThat(world.notices).isEmpty();
  }

  @Test
  void volcanosObjectGivesItsPodsAndTheNumberOfReservedCpus() {
    NumaReport report =
        lastReport(
            new World(
                topology(
                    SINGLE,
                    """
                    numares: {cpu: {allocatable: 0-3}}, resReserved: {cpu: 1500m}, podAllocations: [
                      {uid: one, containerAllocations: [{allocations: {cpu: 4-5}}, {allocations: {cpu: '5'}}]},
                      {namespace: team, name: two, containerAllocations: [{allocations: {cpu: 6-7}}]}]
                    """,
                    null)));

    assertThat(report.layout().pools()).extracting(Pool::usable).containsExactly(2, 4);
    assertThat(report.holdings())
        .containsExactly(new Holding("one", List.of(0, 2)), new Holding("team/two", List.of(0, 2)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          strict           | 0-7 | {}                                         | "strict" is no topology policy
          single-numa-node | 7-0 | {}                                         | runs backwards
          single-numa-node | 0-7 | {"pods": 1                                 | merapi.io/numa cannot be read
          single-numa-node | 0-7 | {"managers": {"topologyScope": "node"}}    | "node" is no topology scope
          restricted       | 0-7 | {"managers": {"topologyOptions": {"prefer-closest-numa-nodes": "true"}}} | distances
          restricted       | 0-7 | {"devices": {"a/b": [{"numa": "0-40", "ids": ["a"]}]}} | at most 16
          """)
  void aBrokenObjectIsNamedAndLeavesTheLastGoodOne(
      String policy, String free, String details, String words) {
    World world =
        new World(
            idle(SINGLE, "{}"),
            topology(policy, "numares: {cpu: {allocatable: %s}}".formatted(free), details));

    assertThat(world.all(Event.PutNuma.class)).hasSize(1);
    assertThat(world.messages()).singleElement().asString().contains("is ignored", words);
  }

  @ParameterizedTest
  @CsvSource({
    "CPUManagerPolicy,      Static,     'is ignored: \"Static\" is no CPU manager'",
    "topologyManagerPolicy, restricted, 'not modelled: policies.topologyManagerPolicy'"
  })
  void aMisspeltPolicyIsNotSilentlyTakenForNone(String key, String value, String words) {
    String spec = "spec: {policies: {%s: %s}}".formatted(key, value);

    World world = new World(Manifests.of(Numatopology.class, "a", "annotations: {}", spec));

    assertThat(world.messages()).singleElement().asString().contains(words);
  }

  @Test
  void whatIsNotModelledIsNamed() {
    World world =
        new World(
            idle(
                SINGLE,
                """
                {"managers": {"memoryPolicy": "Static", "cpuOptions": {"align-by-socket": "True"}},
                 "omittedResources": ["a/b"]}
                """));

    assertThat(world.messages())
        .singleElement()
        .asString()
        .contains("memory manager", "align-by-socket", "a/b");
    assertThat(world.all(Event.PutNuma.class)).hasSize(1);
  }

  @Test
  void anUnhealthyDeviceThatNobodyHoldsMayNarrowWhatTheKubeletPrefers() {
    Numatopology topology =
        idle(
            "restricted",
            """
            {"devices": {"a/b": [{"numa": "0", "ids": ["a"]}, {"numa": "8", "ids": ["b"]}]}}
            """);
    Node node = node("a", "");
    World world = new World(topology, node, pod("containers: [{resources: {limits: {a/b: 2}}}]"));
    assertThat(world.fittingNodes()).isEqualTo("a");

    node.getStatus().setCapacity(Map.of("a/b", new Quantity("3")));
    node.getStatus().getAllocatable().put("a/b", new Quantity("2"));

    assertThat(world.put(node).fittingNodes()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          containers: [{resources: {limits: {cpu: 6, memory: 1}}}]                              | false
          containers: [{resources: {limits: {cpu: 4, memory: 1}}}]                              | true
          containers: [{resources: {limits: {cpu: 5500m, memory: 1}}}]                          | true
          containers: [{resources: {limits: {cpu: 6, memory: 1}, requests: {cpu: 5}}}]          | true
          containers: [{resources: {limits: {cpu: 6, memory: 1}}}, {}]                          | true
          containers: [{resources: {limits: {cpu: 6, memory: 1}}}], resources: {limits: {cpu: 6}} | true
          containers: [{resources: {limits: {nvidia.com/gpu: 3}}}]                              | false
          containers: [{resources: {limits: {nvidia.com/gpu: 2, other.io/thing: 9}}}]           | true
          """)
  void onlyWholeCpusOfGuaranteedPodsAndLocatedDevicesAreAligned(String spec, boolean fits) {
    World world = new World(node("a", ""), idle(SINGLE, "{%s}".formatted(GPUS)), pod(spec));

    assertThat(world.fittingNodes()).isEqualTo(fits ? "a" : "");
  }

  @Test
  void onlyAPlainInitContainerLends() {
    String resources = "resources: {limits: {cpu: 1, memory: 1}}";
    World world =
        new World(
            pod(
                "initContainers: [{%s}, {restartPolicy: Always, %s}], containers: [{%s}]"
                    .formatted(resources, resources, resources)));

    assertThat(world.lastPod().shape().numa().containers())
        .extracting(NumaWish.Container::lends)
        .containsExactly(true, false, false);
  }

  @Test
  void aPartOfACoreIsRefusedUnderFullPcpusOnly() {
    Numatopology topology =
        idle("none", "{\"managers\": {\"cpuOptions\": {\"full-pcpus-only\": \"true\"}}}");

    assertThat(new World(node("a", ""), topology, guaranteed(3)).fittingNodes()).isEmpty();
    assertThat(new World(node("a", ""), topology, guaranteed(6)).fittingNodes()).isEqualTo("a");
  }

  @ParameterizedTest
  @CsvSource({"restricted, a", "single-numa-node, ''", "none, a b"})
  void aPodsPolicyMustBeItsNodes(String policy, String nodes) {
    Pod pod = annotated(guaranteed(2), PodNuma.POLICY, policy);
    World world = new World(node("a", ""), node("b", ""), idle("restricted", "{}"), pod);

    assertThat(world.fittingNodes()).isEqualTo(nodes);
    assertThat(world.notices).isEmpty();
  }

  @Test
  void aPodsPolicyIsIgnoredWhileNoNodeHasANumatopology() {
    World world = new World(node("a", ""), annotated(guaranteed(2), PodNuma.POLICY, SINGLE));
    assertThat(world.fittingNodes()).isEqualTo("a");
    assertThat(world.messages()).singleElement().asString().contains(PodNuma.POLICY, "no effect");

    Numatopology topology = idle("restricted", "{}");
    assertThat(world.put(topology).fittingNodes()).isEmpty();
    assertThat(world.remove(topology).fittingNodes()).isEqualTo("a");
  }

  @Test
  void aPodThatIsListedBeforeTheNumatopologiesAtTheStartIsToldNothing() {
    List<Notice> notices = new ArrayList<>();
    Translator translator =
        new Translator(SchedulerNames.DEFAULT, VgpuResources.DEFAULT, _ -> {}, notices::add);
    translator.put(annotated(guaranteed(2), PodNuma.POLICY, SINGLE));
    translator.put(idle(SINGLE, "{}"));
    translator.flush();

    assertThat(notices).isEmpty();
  }

  @Test
  void theStaticMemoryManagerIsNamedUnderAnyPolicy() {
    World world = new World(idle("best-effort", "{\"managers\": {\"memoryPolicy\": \"Static\"}}"));

    assertThat(world.messages()).singleElement().asString().contains("memory manager");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"devices": {"a/b": [%s{}]}} | {"numa": "0-65535"}, | at most 16
          {"devices": {"a/b": [%s{}]}} | {"numa": "0"},       | groups of devices
          {"pods": [%s{}]}             | {"cpus": "0-65535"}, | pods are listed
          """)
  void anObjectThatNoMachineHasIsRefusedBeforeItCosts(String details, String item, String words) {
    World world = new World(idle(SINGLE, details.formatted(item.repeat(3_000))));

    assertThat(world.messages()).singleElement().asString().contains("is ignored", words);
  }

  @Test
  void thePolicyOfAPodThatIsNotGuaranteedIsIgnored() {
    World world =
        new World(node("a", ""), annotated(pod("containers: [{}]"), PodNuma.POLICY, SINGLE));

    assertThat(world.fittingNodes()).isEqualTo("a");
    assertThat(world.messages()).singleElement().asString().contains(PodNuma.POLICY, "Guaranteed");
  }

  @Test
  void aDeletedObjectHoldsNoPodBack() {
    Numatopology topology = idle(SINGLE, "{}");

    assertThat(new World(node("a", ""), topology, guaranteed(6)).remove(topology).fittingNodes())
        .isEqualTo("a");
  }

  private static Pod guaranteed(int cpus) {
    return pod("containers: [{resources: {limits: {cpu: %d, memory: 1}}}]".formatted(cpus));
  }

  private static NumaReport lastReport(World world) {
    return world.all(Event.PutNuma.class).getLast().report();
  }

  private static Numatopology idle(String policy, String details) {
    return topology(policy, "numares: {cpu: {allocatable: 0-7}}", details);
  }

  /** The NUMA nodes 0 and 8 of node a, each with two cores of two threads. */
  private static Numatopology topology(String policy, String rest, @Nullable String details) {
    String cpus =
        IntStream.range(0, 8)
            .mapToObj(cpu -> "'%d': {numa: %d, core: %d}".formatted(cpu, cpu / 4 * 8, cpu / 2 % 2))
            .collect(Collectors.joining(", "));
    Numatopology topology =
        Manifests.of(
            Numatopology.class,
            "a",
            "annotations: {}",
            "spec: {policies: {CPUManagerPolicy: static, TopologyManagerPolicy: %s}, cpuDetail: {%s}, %s}"
                .formatted(policy, cpus, rest));
    return details == null ? topology : annotated(topology, NumaDetails.ANNOTATION, details);
  }
}
