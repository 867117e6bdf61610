package io.merapi.controllers.cron;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScheduleTest {
  /** A Thursday. */
  private static final Instant NEW_YEAR = Instant.parse("2026-01-01T00:00:00Z");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          * * * * *             | 2026-01-01T00:01 2026-01-01T00:02
          */60 */24 * * *       | 2026-01-02T00:00 2026-01-03T00:00
          50/7 0 * * *          | 2026-01-01T00:50 2026-01-01T00:57 2026-01-02T00:50
          10-20/10,05, 3 ? ? ?  | 2026-01-01T03:05 2026-01-01T03:10 2026-01-01T03:20
          0 0 * Feb-MAR sun-mon | 2026-02-01T00:00 2026-02-02T00:00 2026-02-08T00:00
          0 0 3 * mon           | 2026-01-03T00:00 2026-01-05T00:00
          0 0 */10 * mon        | 2026-01-05T00:00 2026-01-11T00:00
          0 0 */1 * mon         | 2026-01-05T00:00 2026-01-12T00:00
          0 0 1-31 * mon        | 2026-01-02T00:00 2026-01-03T00:00
          0 0 31 * *            | 2026-01-31T00:00 2026-03-31T00:00
          0 0 29 2 *            | 2028-02-29T00:00 2032-02-29T00:00
          @yearly               | 2027-01-01T00:00
          @annually             | 2027-01-01T00:00
          @monthly              | 2026-02-01T00:00
          @weekly               | 2026-01-04T00:00
          @daily                | 2026-01-02T00:00
          @midnight             | 2026-01-02T00:00
          @hourly               | 2026-01-01T01:00
          @every 1h30m          | 2026-01-01T01:30 2026-01-01T03:00
          @every 10ms           | 2026-01-01T00:00:01 2026-01-01T00:00:02
          """)
  void readsVolcanosDialect(String text, String times) {
    assertTimes(Schedule.parse(text, ZoneOffset.UTC), NEW_YEAR, times.replace(" ", "Z ") + "Z");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          skipped            | America/New_York    | 30 2 * * *     | 2026-03-07T12:00Z | 2026-03-08T03:00-04:00 2026-03-09T02:30-04:00
          skipped, several   | America/New_York    | 0,30 2,3 * * * | 2026-03-07T12:00Z | 2026-03-08T03:00-04:00 2026-03-08T03:30-04:00 2026-03-09T02:00-04:00
          skipped, hourly    | America/New_York    | 30 * * * *     | 2026-03-08T06:00Z | 2026-03-08T01:30-05:00 2026-03-08T03:30-04:00
          repeated           | America/New_York    | 30 1 * * *     | 2026-10-31T12:00Z | 2026-11-01T01:30-04:00 2026-11-02T01:30-05:00
          repeated, hourly   | America/New_York    | 30 * * * *     | 2026-11-01T05:00Z | 2026-11-01T01:30-04:00 2026-11-01T01:30-05:00 2026-11-01T02:30-05:00
          no midnight        | America/Santiago    | @daily         | 2026-09-05T12:00Z | 2026-09-06T01:00-03:00 2026-09-07T00:00-03:00
          half an hour       | Australia/Lord_Howe | 15 2 * * *     | 2026-10-03T00:00Z | 2026-10-04T02:30+11:00 2026-10-05T02:15+11:00
          no daylight saving | Asia/Kathmandu      | 0 9 * * *      | 2026-01-01T00:00Z | 2026-01-01T09:00+05:45 2026-01-02T09:00+05:45
          interval           | America/New_York    | @every 24h     | 2026-03-07T17:00Z | 2026-03-08T13:00-04:00
          """)
  void followsTheClocksOfItsZone(
      String name, ZoneId zone, String text, OffsetDateTime start, String times) {
    assertTimes(Schedule.parse(text, zone), start.toInstant(), times);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          * * * *               | it has 4 fields
          0 0 0 * * *           | it has 6 fields
          60 * * * *            | the minute "60" is not from 0 to 59
          * * 0 * *             | the day of month "0" is not from 1 to 31
          * * L * *             | the day of month "L"
          * * * * 7             | the day of week "7" is not from 0 to 6 or sun to sat
          * * * * 1#2           | is not a value, a range or a step
          * 22-2 * * *          | the hour "22-2" ends before it starts
          */0 * * * *           | has a step of zero
          99999999999 * * * *   | is not from 0 to 59
          @reboot               | is none of @yearly
          @every 1d             | "1d" is not a duration
          @every                | is not a duration
          @every -5m            | must be above zero
          """)
  void namesWhatIsWrong(String text, String message) {
    assertThatThrownBy(() -> Schedule.parse(text, ZoneOffset.UTC))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aDateThatNeverComesHasNoTimes() {
    Schedule never = Schedule.parse("0 0 30 2 *", ZoneOffset.UTC);

    assertThat(never.after(NEW_YEAR)).isEmpty();
    assertThat(never.latest(Instant.EPOCH, NEW_YEAR)).isEmpty();
  }

  @Test
  void agreesWithAnotherImplementationOnPlainSchedules() {
    var parser = new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));
    var random = new Random(1);
    for (int trial = 0; trial < 200; trial++) {
      String text =
          String.join(
              " ",
              field(random, 0, 59),
              field(random, 0, 23),
              field(random, 1, 28),
              field(random, 1, 12),
              field(random, 1, 6));
      Instant start = NEW_YEAR.plusSeconds(60L * random.nextInt(1_000_000));

      assertThat(Schedule.parse(text, ZoneOffset.UTC).after(start).findFirst())
          .as("%s after %s", text, start)
          .isEqualTo(
              ExecutionTime.forCron(parser.parse(text))
                  .nextExecution(start.atZone(ZoneOffset.UTC))
                  .map(ZonedDateTime::toInstant));
    }
  }

  private static String field(Random random, int lowest, int highest) {
    int low = random.nextInt(lowest, highest);
    int high = random.nextInt(low + 1, highest + 1);
    return List.of("*", "" + low, low + "-" + high, low + "," + high).get(random.nextInt(4));
  }

  /** Looking forward and looking back must agree, up to the last second before each time. */
  private static void assertTimes(Schedule schedule, Instant start, String times) {
    List<Instant> expected =
        Stream.of(times.split(" ")).map(time -> OffsetDateTime.parse(time).toInstant()).toList();

    assertThat(schedule.after(start).limit(expected.size())).containsExactlyElementsOf(expected);
    Optional<Instant> previous = Optional.empty();
    for (Instant time : expected) {
      assertThat(schedule.latest(start, time.minusSeconds(1))).isEqualTo(previous);
      assertThat(schedule.latest(start, time)).contains(time);
      previous = Optional.of(time);
    }
  }
}
