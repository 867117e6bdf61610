package io.merapi.cli.terminal;

import java.time.Clock;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Shows an object's timestamps, in the clock's zone. */
public record Times(Clock clock) {
  private static final String UNKNOWN = "<unknown>";
  private static final long MINUTE = 60;
  private static final long HOUR = 60 * MINUTE;
  private static final long DAY = 24 * HOUR;
  private static final long YEAR = 365 * DAY;

  /** Ages below the limit are given in this unit, and in the smaller one unless that is empty. */
  private record Scale(long limit, long unit, String suffix, long smaller, String smallerSuffix) {
    Scale(long limit, long unit, String suffix) {
      this(limit, unit, suffix, unit, "");
    }

    String show(long seconds) {
      long rest = seconds % unit / smaller;
      return seconds / unit + suffix + (rest == 0 ? "" : rest + smallerSuffix);
    }
  }

  private static final List<Scale> SCALES =
      List.of(
          new Scale(2 * MINUTE, 1, "s"),
          new Scale(10 * MINUTE, MINUTE, "m", 1, "s"),
          new Scale(3 * HOUR, MINUTE, "m"),
          new Scale(8 * HOUR, HOUR, "h", MINUTE, "m"),
          new Scale(2 * DAY, HOUR, "h"),
          new Scale(8 * DAY, DAY, "d", HOUR, "h"),
          new Scale(2 * YEAR, DAY, "d"),
          new Scale(8 * YEAR, YEAR, "y", DAY, "d"),
          new Scale(Long.MAX_VALUE, YEAR, "y"));

  public String date(String timestamp) {
    return parse(timestamp).map(time -> time.toLocalDate().toString()).orElse(UNKNOWN);
  }

  /** As Go prints a time. */
  public String moment(String timestamp) {
    return parse(timestamp)
        .map(DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss Z z", Locale.US)::format)
        .orElse(UNKNOWN);
  }

  /** As kubectl gives an age. */
  public String age(String timestamp) {
    return parse(timestamp)
        .map(time -> Math.max(0, clock.instant().getEpochSecond() - time.toEpochSecond()))
        .flatMap(seconds ->
            SCALES.stream()
                .filter(scale -> seconds < scale.limit())
                .findFirst()
                .map(scale -> scale.show(seconds)))
        .orElse(UNKNOWN);
  }

  private Optional<ZonedDateTime> parse(String timestamp) {
    try {
      return Optional.of(OffsetDateTime.parse(timestamp).atZoneSameInstant(clock.getZone()));
    } catch (DateTimeParseException _) {
      return Optional.empty();
    }
  }
}
