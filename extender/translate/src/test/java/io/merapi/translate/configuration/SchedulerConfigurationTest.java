package io.merapi.translate.configuration;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.merapi.engine.spec.Policy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchedulerConfigurationTest {
  private static final String USUAL =
      """
      actions: "enqueue, allocate, preempt, reclaim, backfill"
      tiers:
      - plugins:
        - name: priority
        - name: gang
          enablePreemptable: false
        - name: conformance
      - plugins:
        - name: drf
          enablePreemptable: false
        - name: predicates
          arguments:
            predicate.NodePortsEnable: true
        - name: proportion
        - name: binpack
          arguments:
            binpack.stranding: true
        - name: nodeorder
          arguments:
            leastrequested.weight: 0
            balancedresource.weight: 0
            imagelocality.weight: 0
        - name: task-topology
          arguments:
            task-topology.weight: 10
        - name: network-topology-aware
        - name: numa-aware
      configurations:
      - name: backfill
        arguments:
          headStart: 12h
      """;

  @Test
  void theUsualPluginsGiveTheBuiltInPolicyWithoutWarnings() {
    assertThat(parse(USUAL))
        .isEqualTo(
            new SchedulerConfiguration(Policy.DEFAULT, Autoscaling.OFF, null, null, List.of()));
  }

  @Test
  void theChartShipsTheBuiltInPolicy() throws IOException {
    Field values = Field.parse(Files.readAllBytes(Path.of("../../manifests/merapi/values.yaml")));
    assertThat(parse(values.get("schedulerConf").text()))
        .isEqualTo(
            new SchedulerConfiguration(Policy.DEFAULT, Autoscaling.OFF, null, null, List.of()));
  }

  @Test
  void encodingsAndLineEndsChangeNothing() {
    assertThat(
            List.of(
                USUAL.replace("\n", "\r\n").getBytes(UTF_8),
                ("\uFEFF" + USUAL).getBytes(UTF_8),
                ("\uFEFF" + USUAL).getBytes(UTF_16LE),
                ("---\n" + USUAL + "---\n").getBytes(UTF_8)))
        .extracting(SchedulerConfiguration::parse)
        .containsOnly(parse(USUAL));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          allocate            | ''                                          | [ALLOCATION]
          [enqueue, allocate] | ''                                          | [ADMISSION, ALLOCATION]
          allocate            | {name: priority}                            | [ALLOCATION, PRIORITY, PREEMPT_BY_PRIORITY]
          allocate            | {name: priority, enableJobOrder: }          | [ALLOCATION, PRIORITY, PREEMPT_BY_PRIORITY]
          allocate            | {name: priority, enableJobOrder: no}        | [ALLOCATION, PREEMPT_BY_PRIORITY]
          allocate            | {name: priority, enablePreemptable: false}  | [ALLOCATION, PRIORITY]
          allocate            | {name: proportion}                          | [ALLOCATION, QUEUE_ORDER]
          allocate            | {name: proportion, enableQueueOrder: False} | [ALLOCATION]
          allocate            | {name: priority, <<: {enableJobOrder: off}} | [ALLOCATION, PREEMPT_BY_PRIORITY]
          [allocate, gangpreempt] | ''                                      | [ALLOCATION, PREEMPT]
          [allocate, gangreclaim] | {name: capacity}                        | [ALLOCATION, QUEUE_ORDER, RECLAIM]
          allocate            | {name: drf}                                 | [ALLOCATION, JOB_FAIRNESS, NAMESPACE_FAIRNESS]
          allocate            | {name: drf, enableJobOrder: false}          | [ALLOCATION, NAMESPACE_FAIRNESS]
          allocate            | {name: drf, enableNamespaceOrder: false}    | [ALLOCATION, JOB_FAIRNESS]
          [enqueue, allocate] | {name: resourcequota}                       | [ADMISSION, RESOURCE_QUOTA, ALLOCATION]
          [enqueue, allocate] | {name: resourcequota, enableJobEnqueued: false} | [ADMISSION, ALLOCATION]
          allocate            | {name: nodegroup, enableHierarchy: true}    | [ALLOCATION, NODE_GROUPS_EXCLUSIVE, NODE_GROUPS_STRICT]
          allocate            | {name: nodegroup, arguments: {strict: false, enablePreferredOrder: true}} | [ALLOCATION, NODE_GROUPS_EXCLUSIVE]
          allocate            | {name: cdp}, {name: pdb, enabledVictim: true} | [ALLOCATION]
          """)
  void actionsAndPluginsSwitchFeaturesOn(String actions, String plugin, String features) {
    SchedulerConfiguration configuration = parse(actions, plugin);
    assertThat(configuration.policy().features().stream().sorted().toList()).hasToString(features);
    assertThat(configuration.warnings()).isEmpty();
  }

  @Test
  void binpackWeighsTheResourcesThatItLists() {
    SchedulerConfiguration configuration =
        parse(
            "allocate",
            """
            {name: binpack, arguments: {binpack.weight: 10, binpack.cpu: 5, binpack.memory: '0',
              binpack.resources: 'nvidia.com/gpu, rdma/a', binpack.resources.nvidia.com/gpu: 7}}\
            """);
    assertThat(configuration.policy().nodeChoice().packingWeights())
        .isEqualTo(Map.of("cpu", 5, "memory", 0, "nvidia.com/gpu", 7, "rdma/a", 1));
    assertThat(configuration.warnings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {name: own, enableHierarchy: true}         | plugin own is not supported
          {name: gang}                               | plugin gang is listed twice, and only the last counts
          {name: drf, enablePreemptable: true}       | enablePreemptable of plugin drf is not supported
          {name: pdb, enableReclaimable: false}      | enableReclaimable of plugin pdb is not supported
          {name: capacity, enablePreemptive: false}  | enablePreemptive of plugin capacity is not supported
          {name: nodegroup, enableHierarchy: false}  | enableHierarchy of plugin nodegroup is not supported
          {name: overcommit}                         | plugin overcommit has no effect without action enqueue
          {name: capacity, arguments: {ancestorReclaimLevel: 1}} | argument ancestorReclaimLevel of plugin capacity is not supported
          {name: sla, arguments: {sla-waiting-time: 0s}} | sla-waiting-time of plugin sla is ignored, as it is not above 0
          {name: priority, enableTaskOrder: false}   | enableTaskOrder of plugin priority is not supported
          {name: priority, enabledJobOrder: true}    | enabledJobOrder of plugin priority is not supported
          {name: proportion, enableHierarchy: true}  | enableHierarchy of plugin proportion is not supported
          {name: binpack, binpack.cpu: 5}            | binpack.cpu of plugin binpack is not supported
          {name: binpack, arguments: {binpack.resources.rdma/a: 2}} | binpack.resources.rdma/a is ignored, as binpack.resources does not list it
          {name: predicates, arguments: {predicate.NodePortsEnable: false}} | argument predicate.NodePortsEnable of plugin predicates is not supported
          {name: network-topology-aware, arguments: {hypernode.gradient.evict.max-hypernodes: 4}} | argument hypernode.gradient.evict.max-hypernodes of plugin network-topology-aware is not supported
          {name: network-topology-aware, arguments: {hypernode.binpack.resources.a/b: 2}} | hypernode.binpack.resources.a/b is ignored, as hypernode.binpack.resources does not list it
          """)
  void aPluginOrSettingWithoutEffectIsNamed(String plugin, String warning) {
    assertThat(parse("allocate", plugin).warnings()).containsExactly(warning);
  }

  @Test
  void everythingElseWithoutEffectIsNamedToo() {
    String yaml =
        """
        actions: enqueue, shuffle
        configurations: [{name: enqueue, arguments: {overcommit-factor: 1.5}}]
        metrics: {type: prometheus}
        tiers: [{plugin: [{name: gang}]}]
        """;
    assertThat(parse(yaml).warnings())
        .containsExactlyInAnyOrder(
            "argument overcommit-factor of action enqueue is not supported",
            "metrics has no effect without the plugin usage or rescheduling",
            "tiers[0].plugin is not supported",
            "there is no allocate action, so no pod is placed",
            "plugin gang is left out, but gangs always start whole");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                       | it is empty
          just words                               | the document must be a mapping
          tiers: []                                | actions is missing
          actions: ""                              | actions is empty
          actions: 3                               | actions must be text
          actions: alocate                         | no action named "alocate"
          actions: enqueue allocate                | no action named "enqueue allocate"
          actions: [allocate                       | line 1:
          actions: !!int allocate                  | allocate
          actions: &self [*self]                   | actions[0] must be text
          {actions: allocate, actions: enqueue}    | duplicate key actions
          {kind: ConfigMap, data: {}}              | it is a Kubernetes manifest
          {actions: allocate, tiers: {plugins: []}} | tiers must be a list
          {actions: allocate, tiers: [{plugins: [gang]}]} | tiers[0].plugins[0] must be a mapping
          {actions: allocate, tiers: [{plugins: [{}]}]}   | tiers[0].plugins[0].name is missing
          {actions: allocate, tiers: [{plugins: [{name: gang, enableJobOrder: maybe}]}]} | enableJobOrder must be true or false
          {actions: allocate, tiers: [{plugins: [{name: binpack, arguments: {binpack.cpu: -1}}]}]} | binpack.cpu must be a whole number
          """)
  void aBrokenConfigurationIsRefusedWithThePlaceAndCause(String yaml, String message) {
    assertRefused(yaml.getBytes(UTF_8), message);
  }

  @Test
  void textThatIsNotOneYamlDocumentIsRefused() {
    assertRefused((USUAL + "---\n" + USUAL).getBytes(UTF_8), "more than one YAML document");
    assertRefused(("# café\n" + USUAL).getBytes(ISO_8859_1), "not YAML in UTF-8");
    assertRefused("[".repeat(100_000).getBytes(UTF_8), "nested too deeply");
  }

  @Test
  void aNoBreakSpaceIsPointedOut() {
    assertRefused(
        USUAL.replace("name: priority", "name:\u00A0priority").getBytes(UTF_8),
        "line 4 has a no-break space");
  }

  private static void assertRefused(byte[] yaml, String message) {
    assertThatThrownBy(() -> SchedulerConfiguration.parse(yaml))
        .isInstanceOf(InvalidConfigurationException.class)
        .hasMessageContaining(message);
  }

  private static SchedulerConfiguration parse(String actions, String plugin) {
    return parse(
        "{actions: %s, tiers: [{plugins: [{name: gang}, %s]}]}".formatted(actions, plugin));
  }

  private static SchedulerConfiguration parse(String yaml) {
    return SchedulerConfiguration.parse(yaml.getBytes(UTF_8));
  }
}
