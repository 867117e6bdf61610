package io.merapi.translate.configuration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.merapi.engine.spec.Defragmentation;
import io.merapi.engine.spec.EvictionPolicy;
import io.merapi.engine.spec.Policy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicySettingsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {name: drf}, {name: proportion}          | PROPORTION       | true  | ''
          {name: capacity, enableHierarchy: true}  | CAPACITY         | true  | ''
          {name: capacity, enableHierarchy: false, arguments: {ancestorReclaimLevel: 0}} | CAPACITY | true | ''
          {name: drf, enableHierarchy: true}       | HIERARCHICAL_DRF | true  | ''
          {name: drf, enableReclaimable: false}, {name: capacity} | CAPACITY | true | ''
          {name: drf}                              | NONE             | false | shares need plugin proportion
          {name: capacity, enableReclaimable: no}  | CAPACITY         | false | capacity has enableReclaimable: false
          {name: capacity}, {name: proportion}     | CAPACITY         | true  | proportion sets no shares, as capacity is
          {name: proportion}]}, {plugins: [{name: drf, enableHierarchy: true} | PROPORTION | true | drf sets no shares
          """)
  void theFirstSharingPluginSetsTheSharesThatReclaimGoesBy(
      String plugins, Policy.Sharing sharing, boolean reclaims, String warning) {
    SchedulerConfiguration configuration = parse(plugins, "");
    assertThat(configuration.policy().sharing()).isEqualTo(sharing);
    assertThat(configuration.policy().has(Policy.Feature.RECLAIM)).isEqualTo(reclaims);
    assertThat(configuration.warnings())
        .hasSize(warning.isEmpty() ? 0 : 1)
        .allSatisfy(each -> assertThat(each).contains(warning));
  }

  @Test
  void hierarchicalDrfBesideProportionIsRefusedAsInVolcano() {
    assertThatThrownBy(() -> parse("{name: drf, enableHierarchy: true}, {name: proportion}", ""))
        .hasMessageContaining("tiers[0] has both proportion and drf with enableHierarchy");
  }

  @Test
  void timesAndLimitsCarryOver() {
    SchedulerConfiguration configuration =
        parse(
            "{name: proportion}, {name: sla, arguments: {sla-waiting-time: 1h30m}}",
            """
            eviction: {mode: dry-run, podsPerMinute: 20, repairTimeout: 90s}
            fairShare: {halfLife: 24h}
            configurations:
              - {name: backfill, arguments: {reservations: 3}}
              - {name: enqueue, arguments: {templates: false}}
            """);
    assertThat(configuration.policy())
        .extracting(
            Policy::slaWaitingTime, Policy::eviction, Policy::usageHalfLife, Policy::reservations)
        .containsExactly(
            5_400_000L,
            new EvictionPolicy(EvictionPolicy.Mode.DRY_RUN, 20, 90_000),
            86_400_000L,
            3);
    assertThat(configuration.policy().features())
        .contains(Policy.Feature.SLA, Policy.Feature.TEMPLATES_IGNORED);
    assertThat(configuration.warnings()).isEmpty();
  }

  @Test
  void movesAndHeadStartsAreOffUnlessTheyAreAskedFor() {
    Policy asked =
        parse(
                "",
                """
                defragmentation: {mode: on, podsAtOnce: 2, podsPerHour: 5, patience: 0s, cooldown: 1h, freeRacks: true}
                configurations: [{name: backfill, arguments: {headStart: 2h}}]
                """)
            .policy();

    assertThat(asked.defragmentation())
        .isEqualTo(new Defragmentation(EvictionPolicy.Mode.ON, 2, 5, 0, 3_600_000, false, true));
    assertThat(asked.headStart()).isEqualTo(7_200_000);
    assertThat(parse("", "").policy())
        .extracting(policy -> policy.defragmentation().mode(), Policy::headStart)
        .containsExactly(EvictionPolicy.Mode.OFF, 0L);
  }

  @ParameterizedTest
  @CsvSource({"on, ON", "true, ON", "off, OFF", "\"off\", OFF", "False, OFF", "Dry-Run, DRY_RUN"})
  void theEvictionModeMayBeAYamlBoolean(String text, EvictionPolicy.Mode mode) {
    assertThat(parse("", "eviction: {mode: %s}".formatted(text)).policy().eviction().mode())
        .isEqualTo(mode);
  }

  @ParameterizedTest
  @CsvSource({"'', 1.2, 0", "2, 2.0, 0", "\"1.5\", 1.5, 0", "0.5, 1.2, 1"})
  void theOvercommitFactorIsAtLeastOne(String text, double factor, int warnings) {
    SchedulerConfiguration configuration =
        parse(
            "{name: proportion}, {name: overcommit, arguments: {overcommit-factor: %s}}"
                .formatted(text),
            "");
    assertThat(configuration.policy().overcommitFactor()).isEqualTo(factor);
    assertThat(configuration.warnings()).hasSize(warnings);
  }

  @Test
  void doingWithoutReservationsAndTuningEvictionAreWarnedOf() {
    SchedulerConfiguration configuration =
        parse(
            "{name: proportion}",
            """
            configurations:
              - {name: backfill, arguments: {reservations: 0}}
              - {name: preempt, arguments: {maxCandidateNodesAbsolute: 9}}
            """);
    assertThat(configuration.policy().reservations()).isZero();
    assertThat(configuration.warnings())
        .containsExactlyInAnyOrder(
            "reservations is 0, so small jobs can starve a large gang",
            "argument maxCandidateNodesAbsolute of action preempt is not supported");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          eviction: off                  | eviction must be a mapping
          eviction.mode: off             | the top-level key eviction.mode is unknown
          Evictions: {mode: off}         | the top-level key Evictions is unknown
          eviction: {mode: never}        | eviction.mode must be on, off or dry-run
          eviction: {mod: off}           | eviction.mod is unknown; eviction takes mode,
          eviction: {podsPerMinute: 0}   | eviction.podsPerMinute must be a whole number from 1
          eviction: {repairTimeout: 600} | eviction.repairTimeout: "600" is not a duration
          defragmentation: {maxPods: 2}  | defragmentation.maxPods is unknown
          defragmentation: {podsAtOnce: 33} | from 1 to 32
          defragmentation: {cooldown: -1s} | defragmentation.cooldown must be 0s or more
          fairShare: {halfLife: 7d}      | fairShare.halfLife: "7d" is not a duration
          fairShare: {halfLife: 0s}      | fairShare.halfLife must be at least 1ms
          configurations: [{name: backfill, arguments: {reservations: 101}}] | from 0 to 100
          """)
  void aBadControlIsRefusedWithThePlaceAndCause(String keys, String message) {
    assertThatThrownBy(() -> parse("", keys))
        .isInstanceOf(InvalidConfigurationException.class)
        .hasMessageContaining(message);
  }

  private static SchedulerConfiguration parse(String plugins, String keys) {
    return SchedulerConfiguration.parse(
        "actions: enqueue, allocate, reclaim\ntiers: [{plugins: [{name: gang}, %s]}]\n%s"
            .formatted(plugins, keys)
            .getBytes(UTF_8));
  }
}
