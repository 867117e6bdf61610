package io.merapi.controllers.cron;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.api.Fault;
import io.merapi.api.batch.CronJob;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CronJobRulesTest {
  private static List<Fault> faults(String name, String spec) {
    return CronJobRules.faults(
        new KubernetesSerialization()
            .unmarshal("metadata: {name: '%s'}\nspec: {%s}".formatted(name, spec), CronJob.class));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UTC",
        "Asia/Jakarta",
        "America/Argentina/Buenos_Aires",
        "Etc/GMT+7",
        "EST",
        "CET"
      })
  void takesIanasZones(String zone) {
    assertThat(faults("a".repeat(52), "schedule: ' 0  0 * * * ', timeZone: " + zone)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                | timeZone must be nil or non-empty string, got empty string
          local             | timeZone can't be Local, and must be defined in https://www.iana.org/time-zones
          Asia/./Shanghai   | unknown timeZone
          America/-NewYork  | unknown timeZone
          New York          | unknown timeZone
          +07:00            | unknown timeZone
          UTC+7             | invalid timeZone
          Amerrica/New_York | invalid timeZone
          """)
  void refusesOtherZonesInVolcanosWords(String zone, String phrase) {
    assertThat(faults("a", "schedule: '@daily', timeZone: '%s'".formatted(zone)))
        .singleElement()
        .asString()
        .startsWith("spec.timeZone: " + phrase);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                    | schedule is required, but got empty
          CRON_TZ=UTC 0 * * * * | schedule should not contain TZ or CRON_TZ, TZ should only be set in the timeZone field
          often                 | schedule is not a valid cron expression
          """)
  void refusesSchedulesInVolcanosWords(String schedule, String phrase) {
    assertThat(faults("a", "schedule: '%s'".formatted(schedule)))
        .singleElement()
        .asString()
        .startsWith("spec.schedule: " + phrase);
  }

  @Test
  void givesEveryFaultAtOnce() {
    List<Fault> faults = faults("a".repeat(53), "schedule: never, timeZone: Mars");

    assertThat(faults)
        .extracting(Fault::path)
        .containsExactly("spec.timeZone", "spec.schedule", "metadata.name");
    assertThat(faults.getLast().message()).contains("must be no more than 52 characters");
    assertThat(faults("a b", "schedule: '@daily'"))
        .singleElement()
        .asString()
        .contains("invalid cronJob name");
  }
}
