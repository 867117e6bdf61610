package io.merapi.translate;

import static io.merapi.translate.Manifests.annotated;
import static io.merapi.translate.Manifests.node;
import static io.merapi.translate.Manifests.pod;
import static io.merapi.translate.Manifests.resident;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.Names;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.engine.Engine;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.spec.ResourceStrategy;
import io.merapi.engine.spec.TaskTopology;
import io.merapi.engine.time.Timing;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Under the shipped configuration. Where nothing is preferred, node a wins by its name. */
class PreferencesTest {
  private static final String PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";
  private static final String SOFT_TAINT = "taints: [{key: old, effect: PreferNoSchedule}]";

  private final World world =
      new World(node("a", "zone: a"), node("b", "zone: b"), node("c", "zone: c, disk: fast"));

  @ParameterizedTest
  @CsvSource({"10, c", "11, c", "30, b"})
  void theWeightsOfPreferredNodeAffinityAddUp(int weightOfB, String node) {
    String terms =
        """
        {weight: %d, preference: {matchFields: [{key: metadata.name, operator: In, values: [b]}]}},
        {weight: 6, preference: {matchExpressions: [{key: zone, operator: In, values: [c]}]}},
        {weight: 6, preference: {matchExpressions: [{key: disk, operator: Exists}]}},
        {weight: 100, preference: {}}\
        """
            .formatted(weightOfB);
    assertThat(choiceFor(pod("affinity: {nodeAffinity: {%s: [%s]}}".formatted(PREFERRED, terms))))
        .isEqualTo(node);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {key: other, operator: Exists}                      | b
          {key: old, operator: Exists, effect: NoSchedule}    | b
          {key: old, operator: Exists}                        | a
          """)
  void aSoftTaintRepelsThePodsThatDoNotTolerateIt(String toleration, String node) {
    world.put(node("a", "", SOFT_TAINT));
    assertThat(choiceFor(pod("tolerations: [%s]".formatted(toleration)))).isEqualTo(node);
  }

  @ParameterizedTest
  @CsvSource({"podAffinity, c, c", "podAntiAffinity, a, b"})
  void preferredPodAffinityDrawsOrRepels(String kind, String home, String node) {
    world.put(resident("cache", "team", home, "app: cache", ""));
    assertThat(choiceFor(pod(company(kind, "cache", "")))).isEqualTo(node);
  }

  @Test
  void aBoundPodsPreferencesStillCount() {
    world.put(resident("shy", "team", "a", "", company("podAntiAffinity", "noisy", "")));
    assertThat(choiceFor(pod("waiting", "app: noisy", ""))).isEqualTo("b");
  }

  @Test
  void aPreferredTermFollowsTheLabelsOfNamespaces() {
    world.put(
        resident("cache", "other", "c", "app: cache", ""),
        pod(company("podAffinity", "cache", "namespaceSelector: {matchLabels: {shared: a}}")),
        Manifests.namespace("other", "shared: a"));
    assertThat(choice()).isEqualTo("c");
  }

  @Test
  void scheduleAnywayPrefersTheEmptiestZone() {
    world.put(
        resident("one", "team", "a", "app: web", ""), resident("two", "team", "b", "app: web", ""));
    String spread =
        """
        topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway,
          labelSelector: {matchLabels: {app: web}}}]\
        """;
    assertThat(choiceFor(pod(spread))).isEqualTo("c");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          karpenter.sh/capacity-type: spot                           | b
          karpenter.sh/capacity-type: on-demand                      | a
          eks.amazonaws.com/capacityType: SPOT                       | b
          cloud.google.com/gke-spot: "true"                          | b
          cloud.google.com/gke-preemptible: "true"                   | b
          cloud.google.com/gke-provisioning: spot                    | b
          kubernetes.azure.com/priority: spot                        | b
          kubernetes.azure.com/scalesetpriority: spot                | b
          merapi.io/spot: "true"                                     | b
          merapi.io/spot: "false", karpenter.sh/capacity-type: spot  | a
          """)
  void aMinimumKeepsOffNodesLabelledAsSpot(String labels, String node) {
    world.put(node("a", labels));
    assertThat(choiceFor(pod(""))).isEqualTo(node);
  }

  @Test
  void podsNameTheirImagesAsNodesListThem() {
    world.put(
        pod(
            "initContainers: [{image: 'host:5000/a'}], containers: [{image: 'b:1'}, {image: 'c@sha256:f'}]"));
    assertThat(world.lastPod().shape().preferences().images())
        .containsExactly("host:5000/a:latest", "b:1", "c@sha256:f");

    Node node =
        Manifests.of(
            Node.class, "d", "", "status: {images: [{names: ['b:1', 'b:2'], sizeBytes: 7}, {}]}");
    assertThat(Nodes.describe(node, VgpuResources.DEFAULT).images())
        .isEqualTo(Map.of("b:1", 7L, "b:2", 7L));
  }

  @Test
  void likePodsStillShareAShape() {
    String spec = company("podAffinity", "cache", "") + ", tolerations: [{operator: Exists}]";
    assertThat(world.put(pod("one", "index: a", spec)).lastPod().shape())
        .isEqualTo(world.put(pod("two", "index: b", spec)).lastPod().shape());
  }

  @Test
  void aPodGivesItsOwnStrategy() {
    world.put(withStrategy("MostAllocated", "{\"cpu\": 2}"));
    assertThat(world.lastPod().shape().preferences().strategy())
        .isEqualTo(new ResourceStrategy(Map.of("cpu", new ResourceStrategy.Aim(true, 2))));
    assertThat(world.messages()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Fullest        | {"cpu": 2}   | scoring-type must be MostAllocated or LeastAllocated
          ''             | {"cpu": 2}   | scoring-type must be
          LeastAllocated | ''           | strategy-weight must be whole weights in JSON
          LeastAllocated | cpu=2        | strategy-weight must be
          LeastAllocated | [2]          | strategy-weight must be
          LeastAllocated | {"cpu": -1}  | strategy-weight must be
          LeastAllocated | {"cpu": 1.5} | strategy-weight must be
          """)
  void aStrategyThatCannotBeReadIsReportedAndThePodIsPlaced(
      String type, String weights, String message) {
    assertThat(choiceFor(withStrategy(type, weights))).isEqualTo("a");
    assertThat(world.lastPod().shape().preferences().strategy()).isNull();
    assertThat(world.messages()).singleElement().asString().contains(message);
  }

  @Test
  void aGroupGivesItsTaskTopology() {
    PodGroup group = Manifests.group("gang", "minMember: 1");
    annotated(group, Names.TASK_AFFINITY, "ps, worker;;chief");
    annotated(group, Names.TASK_ANTI_AFFINITY, "ps");
    annotated(group, Names.TASK_ORDER, "ps,worker");
    assertThat(world.put(group).lastGroup().tasks())
        .isEqualTo(
            new TaskTopology(
                List.of(Set.of("ps", "worker"), Set.of("chief")),
                List.of(Set.of("ps")),
                List.of("ps", "worker")));
    assertThat(world.messages()).isEmpty();
  }

  @Test
  void aTaskTopologyThatRepeatsATaskOrIsHugeIsReported() {
    PodGroup group = Manifests.group("gang", "minMember: 1");
    annotated(group, Names.TASK_AFFINITY, "ps,ps");
    annotated(group, Names.TASK_ANTI_AFFINITY, "ps;".repeat(257));
    assertThat(world.put(group).lastGroup().tasks()).isEqualTo(TaskTopology.NONE);
    assertThat(String.join("; ", world.messages())).contains("names a task twice", "over 256");
  }

  private static Pod withStrategy(String type, String weights) {
    return annotated(
        annotated(pod(""), Names.STRATEGY_TYPE, type), Names.STRATEGY_WEIGHTS, weights);
  }

  private static String company(String kind, String app, String more) {
    return """
    affinity: {%s: {%s: [{weight: 1, podAffinityTerm:
      {topologyKey: zone, labelSelector: {matchLabels: {app: %s}}, %s}}]}}\
    """
        .formatted(kind, PREFERRED, app, more);
  }

  private String choiceFor(Pod pod) {
    world.put(pod);
    return choice();
  }

  private String choice() {
    Engine engine = new Engine(Timing.DEFAULT);
    world.events.forEach(engine::apply);
    return engine.decide().stream()
        .filter(Decision.Nominate.class::isInstance)
        .map(decision -> ((Decision.Nominate) decision).node())
        .findFirst()
        .orElseThrow();
  }
}
