package io.merapi.translate.configuration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.merapi.engine.spec.Lending;
import io.merapi.engine.spec.LoadPolicy;
import io.merapi.engine.spec.Rescheduling;
import io.merapi.engine.spec.Rescheduling.Levels;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LoadPluginsTest {
  private static final String PROMETHEUS = "metrics: {address: 'http://prometheus:9090/'}";
  private static final String MOVING =
      "{name: rescheduling, arguments: {strategies: [{name: lowNodeUtilization, params: {targetThresholds: {cpu: 50}}}]}}";

  @Test
  void usageHasVolcanosDefaults() {
    SchedulerConfiguration read = parse("allocate", "{name: usage}", PROMETHEUS);
    assertThat(read.policy().loads())
        .isEqualTo(
            new LoadPolicy(
                600_000,
                new LoadPolicy.Weights(5, 1, 1),
                0.8,
                0.8,
                LoadPolicy.Estimator.DEFAULT,
                null));
    assertThat(read.metrics())
        .extracting(
            "type", "address.host", "address.path", "interval", "skipsVerification", "credentials")
        .containsExactly(
            MetricsSource.Type.PROMETHEUS, "prometheus", "", Duration.ofSeconds(30), false, null);
    assertThat(read.warnings()).isEmpty();
  }

  @Test
  void everyArgumentOfUsageCounts() {
    String plugin =
        """
        {name: usage, arguments: {usage.weight: 7, cpu.weight: 2, memory.weight: 3, thresholds: {cpu: 70, mem: 60},
          estimator: {request_ratio: 0.5, burst_ratio: 0.1, risk_threshold: 0.4, risk_factor: 2, be_cpu: '1', be_mem: 64}}}\
        """;
    assertThat(parse("allocate", plugin, PROMETHEUS).policy().loads())
        .isEqualTo(
            new LoadPolicy(
                600_000,
                new LoadPolicy.Weights(7, 2, 3),
                0.7,
                0.6,
                new LoadPolicy.Estimator(0.5, 0.1, 0.4, 2, 1000, 64 << 20),
                null));
    assertThat(
            parse("allocate", "{name: usage, enablePredicate: false}", PROMETHEUS)
                .policy()
                .loads()
                .cpuLimit())
        .isInfinite();
    assertThat(
            parse("allocate", "{name: usage, enableNodeOrder: false}", PROMETHEUS)
                .policy()
                .loads()
                .weights()
                .score())
        .isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "tls: {insecureSkipVerify: 'true'}, elasticsearch: {index: beats, username: me, password: 1234, hostnameFieldName: host.name}",
        "tls.insecureSkipVerify: true, elasticsearch.index: beats, elasticsearch.username: me, elasticsearch.password: '1234', elasticsearch.hostnameFieldName: host.name"
      })
  void theKeysOfASourceMayBeNestedOrDotted(String keys) {
    SchedulerConfiguration read =
        parse(
            "allocate",
            "{name: usage}",
            "metrics: {type: elasticsearch, address: 'https://search', %s}".formatted(keys));
    assertThat(read.metrics())
        .extracting("skipsVerification", "credentials", "index", "hostField")
        .containsExactly(true, "me:1234", "beats", "host.name");
    assertThat(read.toString()).doesNotContain("1234");
    assertThat(read.warnings()).isEmpty();
  }

  @Test
  void reschedulingIsRead() {
    String plugin =
        """
        {name: rescheduling, arguments: {interval: 1m, metricsPeriod: 2m, queueSelector: [a], labelSelector: {team: b},
          strategies: [{name: offlineOnly}, {name: lowPriorityFirst}, {name: lowNodeUtilization,
            params: {thresholds: {cpu: 20, memory: 30, pods: 40}, targetThresholds: {cpu: 50, pod: 70}}}]}}\
        """;
    SchedulerConfiguration read =
        parse("allocate, shuffle", plugin, "metrics: {type: metrics_server}");
    assertThat(read.policy().loads().rescheduling())
        .isEqualTo(
            new Rescheduling(
                60_000,
                new Levels(0.2, 0.3, 0.4),
                new Levels(0.5, 1, 0.7),
                Set.of("a"),
                Map.of("team", "b"),
                true));
    assertThat(read.metrics()).extracting("window").isEqualTo(Duration.ofMinutes(2));
    assertThat(read.warnings()).isEmpty();
    assertThat(parse("allocate", MOVING, "").policy().loads().rescheduling()).isNull();
  }

  @Test
  void tdmIsRead() {
    String plugin =
        "{name: tdm, arguments: {tdm.revocable-zone.rz1: 1:00-4:30, tdm.evict.period: 5s, tdm.timezone: Asia/Jakarta}}";
    assertThat(parse("allocate, shuffle", plugin, "").policy().lending())
        .isEqualTo(
            new Lending(
                Map.of("rz1", new Lending.Hours(LocalTime.of(1, 0), LocalTime.of(4, 30))),
                ZoneId.of("Asia/Jakarta"),
                5_000L,
                true));
    assertThat(parse("allocate", plugin, "").policy().lending()).extracting("drainPeriod").isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          allocate | {name: usage} | '' | there is no key metrics
          allocate | {name: usage} | metrics: {interval: 30s} | metrics has no address
          allocate | {name: usage, arguments: {thresholds: {cpu: 101}}} | metrics: {type: prometheus_adapt} | cpu must be a number from 0 to 100, so its default holds
          allocate | {name: usage, arguments: {estimator: {risk_factor: .nan}}} | metrics: {type: metrics_server} | risk_factor must be a number
          allocate | {name: usage, arguments: {estimator: {be_cpu: lots}}} | metrics: {type: metrics_server} | be_cpu must be a quantity
          allocate | {name: drf} | metrics: {type: metrics_server} | metrics has no effect without
          allocate | {name: usage} | metrics: {type: metrics_server, address: x} | metrics.address is not supported for the type metrics_server
          allocate | {name: usage, arguments: {thresholds: {memory: 5}}} | metrics: {type: metrics_server} | arguments.thresholds.memory is not supported
          allocate | {name: rescheduling} | '' | moves nothing without the action shuffle
          allocate, shuffle | {name: rescheduling} | '' | moves nothing without the targetThresholds
          allocate | {name: tdm} | '' | drains no node without the action shuffle or preempt
          allocate, preempt | {name: tdm, enableJobOrder: true} | '' | enableJobOrder of plugin tdm is not supported
          """)
  void whatHasNoEffectIsNamed(String actions, String plugin, String rest, String warning) {
    assertThat(parse(actions, plugin, rest).warnings())
        .singleElement()
        .asString()
        .contains(warning);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {name: usage} | metrics: {type: graphite} | metrics.type must be prometheus,
          {name: usage} | metrics: {address: prometheus} | metrics.address must be a URL
          {name: usage} | metrics: {type: metrics_server, interval: 0s} | metrics.interval must be at least 1s
          {name: tdm, arguments: {tdm.revocable-zone.a: 22:00-24:00}} | '' | revocable-zone.a must be hours such as
          {name: tdm, arguments: {tdm.timezone: Mars}} | '' | tdm.timezone must be a time zone
          """)
  void whatMakesNoSenseIsRefused(String plugin, String rest, String complaint) {
    assertThatThrownBy(() -> parse("allocate", plugin, rest))
        .isInstanceOf(InvalidConfigurationException.class)
        .hasMessageContaining(complaint);
  }

  private static SchedulerConfiguration parse(String actions, String plugin, String rest) {
    return SchedulerConfiguration.parse(
        "actions: %s\ntiers: [plugins: [{name: gang}, %s]]\n%s"
            .formatted(actions, plugin, rest)
            .getBytes(UTF_8));
  }
}
