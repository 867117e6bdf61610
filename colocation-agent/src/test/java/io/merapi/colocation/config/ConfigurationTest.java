package io.merapi.colocation.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.merapi.api.colocation.ColocationNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigurationTest {
  private static final String POOLS =
      """
      {'globalConfig': {'cpuQosConfig': {'enable': true}, 'cpuThrottlingConfig': {'enable': true}, 'evictingConfig': {'evictingCPUHighWatermark': 70}},
       'nodesConfig': [
         {'selector': {'matchLabels': {'pool': 'a'}}, 'cpuBurstConfig': {'enable': true}},
         {'selector': {'matchExpressions': [{'key': 'busy', 'operator': 'Exists'}]}, 'evictingConfig': {'evictingCPULowWatermark': 50}}]}
      """;

  private final List<String> ignored = new ArrayList<>();

  @Test
  void theLabelsChooseWhichFeaturesCanBeOn() {
    assertThat(settings(POOLS, Map.of(), Map.of()).features()).isEmpty();
    assertThat(settings(POOLS, Map.of(ColocationNames.COLOCATION, "true"), Map.of()).features())
        .containsOnly(Feature.CPU_QOS);
    assertThat(
            settings(POOLS, Map.of(ColocationNames.OVERSUBSCRIPTION, "True"), Map.of()).features())
        .containsOnly(Feature.CPU_QOS, Feature.CPU_THROTTLING, Feature.OVERSUBSCRIPTION);

    String everywhere =
        "{'globalConfig': {'nodeLabelConfig': {'nodeOverSubscriptionEnable': true}}}";
    assertThat(settings(everywhere, Map.of(), Map.of()).lent()).isEmpty();
    assertThat(parse(everywhere).warnings()).singleElement().asString().endsWith("label the nodes");
  }

  @Test
  void theLastEntryThatSelectsANodeOverlaysTheGlobalOne() {
    Settings settings =
        settings(POOLS, Map.of(ColocationNames.COLOCATION, "1", "pool", "a", "busy", ""), Map.of());
    assertThat(settings.features()).containsOnly(Feature.CPU_QOS);
    assertThat(settings.cpuMarks()).isEqualTo(new Settings.Marks(50, 70));
    assertThat(settings.memoryMarks()).isEqualTo(new Settings.Marks(30, 60));
  }

  @Test
  void aNodesAnnotationsHaveTheLastWordIfTheyCanBeRead() {
    Settings settings =
        settings(
            POOLS,
            Map.of(ColocationNames.OVERSUBSCRIPTION, "true"),
            Map.of(
                "volcano.sh/evicting-cpu-high-watermark",
                "95",
                "volcano.sh/oversubscription-evicting-cpu-low-watermark",
                "5",
                "volcano.sh/evicting-memory-low-watermark",
                "99",
                ColocationNames.OVERSUBSCRIPTION_TYPES,
                "cpu",
                ColocationNames.BANDWIDTH,
                "fast"));
    assertThat(settings.cpuMarks()).isEqualTo(new Settings.Marks(5, 95));
    assertThat(settings.memoryMarks()).isEqualTo(new Settings.Marks(30, 60));
    assertThat(settings.lent()).containsOnly(Kind.CPU);
    assertThat(ignored).hasSize(2);
  }

  @Test
  void whatIsNotedOnANodeReadsBackTheSame() {
    Values values = parse(POOLS).forNode(Map.of("busy", ""));
    assertThat(Configuration.parse(values.toJson()).global()).isEqualTo(values);
  }

  @Test
  void caseAMarkOfByteOrderAndNullsAreTakenAsGoTakesThem() {
    Configuration read =
        parse(
            "\uFEFF{'GlobalConfig': {'CPUQoSConfig': {'Enable': true}, 'evictingConfig': null}, 'nodesConfig': null}");
    assertThat(read.global().given()).isEqualTo(Map.of("cpuQosConfig.enable", true));
    assertThat(read.warnings()).isEmpty();
  }

  @Test
  void whatHasNoEffectIsNamed() {
    assertThat(
            parse(
                    "{'other': 1, 'globalConfig': {'gpuConfig': 1, 'cpuQosConfig': {'enabled': true}, 'networkQosConfig': {'qosCheckInterval': 5}}, 'nodesConfig': [{}]}")
                .warnings())
        .map(warning -> warning.replaceFirst(" .*", ""))
        .containsExactlyInAnyOrder(
            "other",
            "globalConfig.gpuConfig",
            "globalConfig.cpuQosConfig.enabled",
            "globalConfig.networkQosConfig.qosCheckInterval",
            "nodesConfig[0].selector");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ` ` | it is empty
          globalConfig: {} | it is not JSON in line 1
          {} {} | it is not JSON
          {'globalConfig': {}, 'globalConfig': {}} | it is not JSON
          [] | the document must be an object
          {'cpuQosConfig': {}} | neither globalConfig nor nodesConfig
          {'nodesConfig': {}} | nodesConfig must be a list
          {'globalConfig': {'cpuQosConfig': true}} | globalConfig.cpuQosConfig must be an object
          {'globalConfig': {'cpuQosConfig': {'enable': 'yes'}}} | cpuQosConfig.enable must be true or false
          {'globalConfig': {'evictingConfig': {'evictingCPUHighWatermark': 0.8}}} | must be a whole number from 1
          {'globalConfig': {'overSubscriptionConfig': {'overSubscriptionTypes': 'gpu'}}} | overSubscriptionTypes must be
          {'nodesConfig': [{'evictingConfig': {'evictingCPULowWatermark': 90}}]} | in nodesConfig[0], evictingConfig.evictingCPULowWatermark is 90
          {'nodesConfig': [{'selector': {'pool': 'a'}}]} | takes only matchLabels
          {'nodesConfig': [{'selector': {'matchExpressions': [{}]}}]} | selector is no label selector
          """)
  void whatIsWrongIsRefusedWithItsPlace(String text, String complaint) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> parse(text))
        .withMessageContaining(complaint);
  }

  private Settings settings(
      String text, Map<String, String> labels, Map<String, String> annotations) {
    Node node =
        new NodeBuilder()
            .withNewMetadata()
            .withLabels(labels)
            .withAnnotations(annotations)
            .endMetadata()
            .build();
    return Settings.of(parse(text).forNode(labels), node, ignored::add);
  }

  private static Configuration parse(String text) {
    return Configuration.parse(text.replace('\'', '"'));
  }
}
