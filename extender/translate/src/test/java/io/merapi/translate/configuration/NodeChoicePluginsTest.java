package io.merapi.translate.configuration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.merapi.engine.spec.DomainPacking;
import io.merapi.engine.spec.NodeChoice;
import io.merapi.engine.spec.NodeChoice.Score;
import io.merapi.engine.spec.ResourceStrategy.Aim;
import io.merapi.engine.spec.Resources;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeChoicePluginsTest {
  @Test
  void withoutArgumentsTheWeightsAreVolcanos() {
    NodeChoice choice =
        choiceOf(
            "{name: binpack}, {name: nodeorder}, {name: resource-strategy-fit}, {name: task-topology}");
    assertThat(choice.weights())
        .isEqualTo(
            Map.of(
                Score.BINPACK, 1,
                Score.LEAST_REQUESTED, 1,
                Score.BALANCED_RESOURCES, 1,
                Score.IMAGE_LOCALITY, 1,
                Score.NODE_AFFINITY, 2,
                Score.POD_AFFINITY, 2,
                Score.TOPOLOGY_SPREAD, 2,
                Score.SOFT_TAINTS, 3,
                Score.RESOURCE_STRATEGY, 10,
                Score.TASK_TOPOLOGY, 1));
    assertThat(choice.strategy().aims())
        .isEqualTo(Map.of("cpu", new Aim(false, 1), "memory", new Aim(false, 1)));
    assertThat(choice.ordersTasks()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "binpack, binpack.weight, BINPACK",
    "nodeorder, leastrequested.weight, LEAST_REQUESTED",
    "nodeorder, mostrequested.weight, MOST_REQUESTED",
    "nodeorder, balancedresource.weight, BALANCED_RESOURCES",
    "nodeorder, nodeaffinity.weight, NODE_AFFINITY",
    "nodeorder, podaffinity.weight, POD_AFFINITY",
    "nodeorder, tainttoleration.weight, SOFT_TAINTS",
    "nodeorder, podtopologyspread.weight, TOPOLOGY_SPREAD",
    "nodeorder, imagelocality.weight, IMAGE_LOCALITY",
    "resource-strategy-fit, resourceStrategyFitWeight, RESOURCE_STRATEGY",
    "network-topology-aware, weight, DOMAINS",
    "numa-aware, weight, NUMA",
    "task-topology, task-topology.weight, TASK_TOPOLOGY"
  })
  void anArgumentWeighsItsScoreUnlessNodeOrderIsOff(String plugin, String argument, Score score) {
    String entry = "{name: %s, enableNodeOrder: %s, arguments: {%s: 77}}";
    assertThat(choiceOf(entry.formatted(plugin, true, argument)).weightOf(score)).isEqualTo(77);
    assertThat(choiceOf(entry.formatted(plugin, false, argument)).weights()).isEmpty();
  }

  @Test
  void theArgumentsForHyperNodesAreRead() {
    NodeChoice choice =
        choiceOf(
            """
            {name: network-topology-aware, arguments: {weight: 10, hypernode.binpack.cpu: 5,
              hypernode.binpack.resources: 'a/b, c/d', hypernode.binpack.resources.a/b: 2,
              hypernode.binpack.normal-pod.enable: false, hypernode.binpack.normal-pod.fading: 0.5}}\
            """);
    assertThat(choice.domains())
        .isEqualTo(new DomainPacking(Map.of("cpu", 5, "a/b", 2, "c/d", 1), 0.5));
    assertThat(choice.weightOf(Score.DOMAINS)).isZero();
  }

  @Test
  void aResourceTakesTheAimOfItsNameOrElseOfItsLongestPrefix() {
    NodeChoice choice =
        choiceOf(
            fit(
                """
                resources: {'nvidia.*': {weight: 2}, 'nvidia.com/*': {type: MostAllocated, weight: 3},
                  nvidia.com/gpu: {type: LeastAllocated, weight: 0}}\
                """));
    assertThat(choice.strategy().aimFor("nvidia.com/gpu")).isEqualTo(new Aim(false, 1));
    assertThat(choice.strategy().aimFor("nvidia.com/t4")).isEqualTo(new Aim(true, 3));
    assertThat(choice.strategy().aimFor("nvidia.org/t4")).isEqualTo(new Aim(false, 2));
    assertThat(choice.strategy().aimFor("cpu")).isNull();
  }

  @Test
  void scarceResourcesAndProportionsAreRead() {
    NodeChoice choice =
        choiceOf(
            fit(
                """
                sra: {enable: true, resources: 'a/t4, a/a10', weight: 5, resourceWeight: {a/t4: 3}},
                  proportional: {enable: true, resources: a/t4, resourceProportion: {a/t4.cpu: 2.5}}\
                """));
    assertThat(choice.weightOf(Score.SCARCE_RESOURCES)).isEqualTo(5);
    assertThat(choice.scarceResources()).isEqualTo(Map.of("a/t4", 3, "a/a10", 1));
    assertThat(choice.proportions())
        .isEqualTo(Map.of("a/t4", new Resources(Map.of("cpu", 2500L, "memory", 1_000_000_000L))));
  }

  @Test
  void proportionsAndTaskOrderHaveSwitches() {
    NodeChoice choice =
        choiceOf(
            """
            {name: task-topology, enableTaskOrder: false}, {name: resource-strategy-fit,
              enablePredicate: false, arguments: {proportional: {enable: true, resources: a/t4}}}\
            """);
    assertThat(choice.proportions()).isEmpty();
    assertThat(choice.ordersTasks()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          resources: {'*': {weight: 1}}        | resources.* is ignored, as * may only end a prefix
          resources: {'a*/b': {weight: 1}}     | resources.a*/b is ignored, as * may only end a prefix
          resources: {cpu: {wieght: 1}}        | resources.cpu.wieght is not supported
          sra: {resources: a/b, weight: 1}     | sra has no effect without enable: true
          sra: {enable: true, resources: a/b}  | sra has no effect without a weight
          proportional: {enable: true, resources: a/b, resourceProportion: {a/c.cpu: 1}} | a/c.cpu is ignored
          """)
  void whatHasNoEffectIsNamed(String arguments, String warning) {
    assertThat(parse(fit(arguments)).warnings()).singleElement().asString().contains(warning);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          resources: {cpu: {type: Most}}  | cpu.type must be MostAllocated or LeastAllocated
          resources: cpu                  | resources must be a mapping
          sra: {enable: true, weight: 1}  | sra.resources is missing
          proportional: {enable: true, resources: a/b, resourceProportion: {a/b.cpu: -1}} | a/b.cpu must be 0 or more
          """)
  void aWrongValueIsRefusedWithItsPlace(String arguments, String message) {
    assertThatThrownBy(() -> parse(fit(arguments)))
        .isInstanceOf(InvalidConfigurationException.class)
        .hasMessageContaining(message);
  }

  private static String fit(String arguments) {
    return "{name: resource-strategy-fit, arguments: {%s}}".formatted(arguments);
  }

  private static NodeChoice choiceOf(String plugins) {
    SchedulerConfiguration configuration = parse(plugins);
    assertThat(configuration.warnings()).isEmpty();
    return configuration.policy().nodeChoice();
  }

  private static SchedulerConfiguration parse(String plugins) {
    return SchedulerConfiguration.parse(
        "{actions: allocate, tiers: [{plugins: [{name: gang}, %s]}]}"
            .formatted(plugins)
            .getBytes(UTF_8));
  }
}
