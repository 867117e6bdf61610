package io.merapi.translate.configuration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.merapi.translate.configuration.ExtenderSettings.Verb;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExtenderPluginTest {
  private static final String LEAST =
      "extender.urlPrefix: 'http://policy.example', extender.predicateVerb: fits";

  @Test
  void takesVolcanosArguments() {
    SchedulerConfiguration configuration =
        parse(
            "enqueue, allocate",
            "",
            """
            extender.urlPrefix: 'https://policy.example:8713/v1//', extender.httpTimeout: 100ms,
            extender.ignorable: true, extender.managedResources: [nvidia.com/gpu],
            extender.jobEnqueuedVerb: admitted, extender.jobReadyVerb: ''\
            """);

    assertThat(configuration.warnings()).isEmpty();
    assertThat(configuration.extender())
        .isEqualTo(
            new ExtenderSettings(
                URI.create("https://policy.example:8713/v1"),
                Duration.ofMillis(100),
                true,
                Set.of("nvidia.com/gpu"),
                Map.of(Verb.JOB_ENQUEUED, "admitted")));
  }

  @Test
  void aSwitchTurnsItsVerbOff() {
    SchedulerConfiguration configuration =
        parse("allocate", "enableNodeOrder: false,", LEAST + ", extender.prioritizeVerb: score");

    assertThat(Objects.requireNonNull(configuration.extender()).paths())
        .containsOnlyKeys(Verb.PREDICATE);
    assertThat(configuration.warnings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "extender.bindVerb: bind, argument extender.bindVerb of plugin extender is not supported",
    "extender.httpTimeout: 0s, is taken as 1m",
    "extender.httpTimeout: 1h, is taken as 1m",
    "extender.jobEnqueueableVerb: admit, has no effect without the enqueue action"
  })
  void whatIsNotHonouredIsNamed(String argument, String warning) {
    assertThat(parse("allocate", "", LEAST + ", " + argument).warnings())
        .singleElement()
        .asString()
        .contains(warning);
  }

  @Test
  void sessionsAloneAreNeverHeld() {
    SchedulerConfiguration configuration =
        parse("allocate", "", "extender.onSessionOpenVerb: open");

    assertThat(configuration.extender()).isNull();
    assertThat(configuration.warnings()).singleElement().asString().contains("is never called");
  }

  @ParameterizedTest
  @CsvSource({
    "extender.predicateVerb: fits, has no extender.urlPrefix",
    "extender.urlPrefix: policy.example, extender.urlPrefix must be a URL",
    "extender.urlPrefix: ftp://policy.example, extender.urlPrefix must be a URL",
    "extender.predicateVerb: two words, extender.predicateVerb must be the end of a URL",
    "extender.httpTimeout: 100, is not a duration"
  })
  void aMistakeIsRefusedByName(String argument, String message) {
    assertThatThrownBy(() -> parse("allocate", "", argument))
        .isInstanceOf(InvalidConfigurationException.class)
        .hasMessageContaining(message);
  }

  private static SchedulerConfiguration parse(String actions, String switches, String arguments) {
    return SchedulerConfiguration.parse(
        "{actions: '%s', tiers: [plugins: [name: gang, {name: extender, %s arguments: {%s}}]]}"
            .formatted(actions, switches, arguments)
            .getBytes(UTF_8));
  }
}
