package io.merapi.translate.configuration;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.SchedulerNames;
import io.merapi.engine.spec.NodeChoice.Score;
import io.merapi.engine.spec.Shards.Mode;
import io.merapi.translate.configuration.ShardingConfiguration.AllocationRate;
import io.merapi.translate.configuration.ShardingConfiguration.NodeLimit;
import io.merapi.translate.configuration.ShardingConfiguration.Warmup;
import io.merapi.translate.configuration.ShardingSettings.Side;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShardingSettingsTest {
  private static final String DIVISION = "sharding.yaml";

  private final List<String> faults = new ArrayList<>();
  private ShardingSettings settings = ShardingSettings.usualFor(SchedulerNames.DEFAULT);

  @Test
  void bothOfVolcanosFormsAreRead() {
    load(
        Map.of(
            DIVISION,
            """
            shardSyncPeriod: 30s
            enableNodeEventTrigger: false
            schedulerConfigs:
              - {name: old, cpuUtilizationMin: 0.7, preferWarmupNodes: true, minNodes: 1, maxNodes: 9}
              - name: new
                policies:
                  - {name: allocation-rate, weight: 3, arguments: {maxCPUUtil: 0.69}}
                  - {name: warmup, arguments: {warmupLabel: warm, warmupLabelValue: true}}
                  - {name: node-limit, arguments: {maxNodes: 5}}
            """));

    ShardingConfiguration division = settings.division();
    assertThat(faults).isEmpty();
    assertThat(division.period()).isEqualTo(Duration.ofSeconds(30));
    assertThat(division.followsEvents()).isFalse();
    assertThat(division.shards().getFirst().policies())
        .containsExactly(
            new AllocationRate(1, 70, 100),
            new Warmup(1, "node.volcano.sh/warmup", "true"),
            new NodeLimit(1, 9));
    assertThat(division.shards().getLast().policies())
        .containsExactly(
            new AllocationRate(3, 0, 69), new Warmup(1, "warm", "true"), new NodeLimit(0, 5));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "[] | schedulerConfigs must be a list of at least one",
        "[{name: Big}] | [0].name must be the name of an object",
        "[{name: a}, {name: a}] | [1].name must be unlike",
        "[{name: a, policies: [{name: random}]}] | policies[0].name must be allocation-rate",
        "[{name: a, cpuUtilizationMax: 70}] | cpuUtilizationMax must be from 0 to 1",
        "[{name: a, minNodes: 3, maxNodes: 2}] | maxNodes must be at least"
      })
  void aBrokenDivisionIsNamedAndTheLastStaysWhileOtherKeysChange(String entries, String words) {
    load(Map.of(DIVISION, "schedulerConfigs: [{name: good}]"));
    load(Map.of(DIVISION, "schedulerConfigs: " + entries, "scheduler-sharding-mode", "Hard\n"));

    assertThat(faults).singleElement().asString().contains(words);
    assertThat(settings.division().shards().getFirst().name()).isEqualTo("good");
    assertThat(settings.batch()).isEqualTo(new Side("volcano", Mode.HARD));
  }

  @Test
  void aMisspeltModeOrASharedNameChangesNothing() {
    load(Map.of("agent-scheduler-sharding-mode", "soft"));
    load(Map.of("agent-scheduler-sharding-mode", "sfot"));
    load(Map.of("agent-scheduler-sharding-name", "volcano"));

    assertThat(faults).hasSize(2);
    assertThat(settings.agent()).isEqualTo(new Side("agent-scheduler", Mode.SOFT));
  }

  @Test
  void whatHasNoEffectIsReported() {
    load(
        Map.of(
            "sharding.yml",
            "",
            DIVISION,
            "schedulerConfigs: [{name: a, cpuUtilizationMin: 0.5, policies: [{name: warmup}]}]",
            "agent-scheduler.conf",
            "{actions: allocate, tiers: [{plugins: [{name: predicates}, {name: nodeorder}, {name: drf}]}]}"));

    assertThat(settings.agentChoice().weightOf(Score.LEAST_REQUESTED)).isOne();
    assertThat(faults)
        .containsExactlyInAnyOrder(
            "the key sharding.yml has no effect",
            "sharding.yaml: schedulerConfigs[0].cpuUtilizationMin has no effect",
            "agent-scheduler.conf: plugin drf is not supported");
  }

  private void load(Map<String, String> data) {
    settings = settings.next(data, SchedulerNames.DEFAULT, faults::add);
  }
}
