package io.merapi.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.UsageHistory;
import io.merapi.engine.protocol.UsageHistory.Entry;
import io.merapi.engine.spec.Resources;
import io.merapi.server.UsageFormat.Damaged;
import io.merapi.server.UsageFormat.Newer;
import io.merapi.server.UsageFormat.Sound;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UsageFormatTest {
  /** Clusters hold text like this. Never change it: add another for a new version. */
  static final String VERSION_1 =
      """
      {"version":1,"at":"2026-01-31T12:00:00.250Z",\
      "queues":{"vision":{"average":{"cpu":1500.5,"memory":1.2E12,"nvidia.com/gpu":6.25},\
      "held":{"cpu":2000,"memory":1099511627776,"nvidia.com/gpu":8}}},\
      "namespaces":{"lab":{"average":{"cpu":0.125},"held":{}}}}\
      """;

  static final UsageHistory HISTORY =
      new UsageHistory(
          Instant.parse("2026-01-31T12:00:00.250Z").toEpochMilli(),
          Map.of(
              "vision",
              new Entry(
                  Map.of("cpu", 1500.5, "memory", 1.2e12, "nvidia.com/gpu", 6.25),
                  new Resources(Map.of("cpu", 2000L, "memory", 1L << 40, "nvidia.com/gpu", 8L)))),
          Map.of("lab", using("cpu", 0.125)));

  @Test
  void versionOneIsRead() {
    assertThat(UsageFormat.read(VERSION_1)).isEqualTo(new Sound(HISTORY));
  }

  @Test
  void versionOneIsWritten() {
    assertThat(UsageFormat.write(HISTORY, 1000)).isEqualTo(new UsageFormat.Writing(VERSION_1, 0));
  }

  @Test
  void anEditorsMarksOtherSpellingsAndUnknownFieldsChangeNothing() {
    String edited =
        "\uFEFF"
            + VERSION_1
                .replace("\"version\":1", "\"note\":[],\"version\":1.0")
                .replace("12:00:00.250Z", "13:00:00.250+01:00")
                .replace("2000", "2e3")
                .replace(",", ",\r\n\t");

    assertThat(UsageFormat.read(edited)).isEqualTo(new Sound(HISTORY));
  }

  @Test
  void aLaterVersionIsToldApartWhateverElseItHolds() {
    assertThat(UsageFormat.read("{\"version\": 2, \"queues\": []}")).isEqualTo(new Newer("2"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "version":1   | "version":"1"        | version must be a number
          "version":1   | "version":0          | version must be a number
          2026-01-31T   | 31/01/2026           | at must be a time such as
          2026-01-31T   | +999999999-01-31T    | at must be a time such as
          2026-01-31T   | 1026-01-31T          | at must be after 1970
          "queues"      | "Queues"             | queues must be an object
          6.25          | -6.25                | queues.vision.average.nvidia.com/gpu must be a number
          6.25          | 1e999                | queues.vision.average.nvidia.com/gpu must be a number
          6.25          | "NaN"                | queues.vision.average.nvidia.com/gpu must be a number
          2000          | 2000.5               | queues.vision.held.cpu must be a whole number
          2000          | "2"                  | queues.vision.held.cpu must be a whole number
          2000          | 99999999999999999999 | queues.vision.held.cpu must be a whole number
          "held":{}     | "held":null          | namespaces.lab.held must be an object
          "held":{}     | "held":{},"held":{}  | it is not JSON
          "held":{}}}}  | "held":{}}}} {}      | it is not JSON
          "held":{}}}}  | "held"               | it is not JSON
          """)
  void damageIsNamed(String sound, String damaged, String message) {
    assertThat(UsageFormat.read(VERSION_1.replace(sound, damaged)))
        .isInstanceOfSatisfying(Damaged.class, it -> assertThat(it.why()).startsWith(message));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "null", "[]", "7"})
  void whatIsNoObjectIsDamaged(String text) {
    assertThat(UsageFormat.read(text)).isEqualTo(new Damaged("it must be a JSON object"));
  }

  @Test
  void whenRoomRunsOutTheLightestNamespaceGoesFirstAndQueuesLast() {
    Map<String, Entry> queues = Map.of("tiny", using("cpu", 1));
    Entry manyBytes = using("memory", 9e9);
    Entry allGpus = using("nvidia.com/gpu", 1);
    UsageHistory all =
        new UsageHistory(
            0, queues, Map.of("a", using("memory", 1e9), "b", manyBytes, "c", allGpus));
    int size = UsageFormat.write(all, 1000).text().getBytes(UTF_8).length;

    UsageFormat.Writing cut = UsageFormat.write(all, size - 1);

    assertThat(cut.leftOut()).isOne();
    assertThat(UsageFormat.read(cut.text()))
        .isEqualTo(new Sound(new UsageHistory(0, queues, Map.of("b", manyBytes, "c", allGpus))));
    for (int limit = 80; limit < size; limit++) {
      assertThat(UsageFormat.write(all, limit).text().length()).isLessThanOrEqualTo(limit);
    }
  }

  static Entry using(String resource, double average) {
    return new Entry(Map.of(resource, average), Resources.NONE);
  }
}
