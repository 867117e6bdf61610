package io.merapi.translate.configuration;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.merapi.engine.spec.Policy;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchedulerConfigurationTest {
  private static final String USUAL =
      """
      actions: "enqueue, allocate, backfill"
      tiers:
      - plugins:
        - name: priority
        - name: gang
          enablePreemptable: false
        - name: conformance
      - plugins:
        - name: predicates
          arguments:
            predicate.NodePortsEnable: true
        - name: proportion
        - name: binpack
        - name: network-topology-aware
      """;

  @Test
  void theUsualPluginsGiveTheBuiltInPolicyWithoutWarnings() {
    assertThat(parse(USUAL)).isEqualTo(new SchedulerConfiguration(Policy.DEFAULT, List.of()));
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
          allocate            | {name: priority}                            | [ALLOCATION, PRIORITY]
          allocate            | {name: priority, enableJobOrder: }          | [ALLOCATION, PRIORITY]
          allocate            | {name: priority, enableJobOrder: no}        | [ALLOCATION]
          allocate            | {name: proportion}                          | [ALLOCATION, QUEUE_ORDER]
          allocate            | {name: proportion, enableQueueOrder: False} | [ALLOCATION]
          allocate            | {name: priority, <<: {enableJobOrder: off}} | [ALLOCATION]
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
    assertThat(configuration.policy().packingWeights())
        .isEqualTo(Map.of("cpu", 5, "memory", 0, "nvidia.com/gpu", 7, "rdma/a", 1));
    assertThat(configuration.warnings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {name: drf, enableHierarchy: true}         | plugin drf is not supported
          {name: priority, enableTaskOrder: false}   | enableTaskOrder of plugin priority is not supported
          {name: priority, enabledJobOrder: true}    | enabledJobOrder of plugin priority is not supported
          {name: proportion, enableHierarchy: true}  | enableHierarchy of plugin proportion is not supported
          {name: binpack, binpack.cpu: 5}            | binpack.cpu of plugin binpack is not supported
          {name: binpack, arguments: {binpack.weight: 0}} | argument binpack.weight of plugin binpack is not supported
          {name: binpack, arguments: {binpack.resources.rdma/a: 2}} | binpack.resources.rdma/a is ignored, as binpack.resources does not list it
          {name: predicates, arguments: {predicate.NodePortsEnable: false}} | argument predicate.NodePortsEnable of plugin predicates is not supported
          {name: network-topology-aware, arguments: {weight: 10}} | argument weight of plugin network-topology-aware is not supported
          """)
  void aPluginOrSettingWithoutEffectIsNamed(String plugin, String warning) {
    assertThat(parse("allocate", plugin).warnings()).containsExactly(warning);
  }

  @Test
  void everythingElseWithoutEffectIsNamedToo() {
    String yaml =
        """
        actions: enqueue, preempt
        configurations: [{name: enqueue, arguments: {overcommit-factor: 1.5}}]
        metrics: {type: prometheus}
        tiers: [{plugin: [{name: gang}]}]
        """;
    assertThat(parse(yaml).warnings())
        .containsExactlyInAnyOrder(
            "action preempt is not supported",
            "argument overcommit-factor of action enqueue is not supported",
            "metrics is not supported",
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
