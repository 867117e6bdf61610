package io.merapi.server.accounting;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;

/**
 * For how many days back there are periods of an hour, and of a day. Older ones are months, in UTC.
 */
record Grain(int daysOfHours, int daysOfDays) {
  static final List<Grain> FINEST_FIRST =
      List.of(new Grain(3, 400), new Grain(1, 92), new Grain(0, 31), new Grain(-1, 0));

  /** From its start, up to but not including its end. */
  record Period(Instant from, Instant to) {}

  Period periodOf(Instant moment, Instant now) {
    OffsetDateTime today = now.atOffset(ZoneOffset.UTC).truncatedTo(ChronoUnit.DAYS);
    OffsetDateTime time = moment.atOffset(ZoneOffset.UTC);
    if (!time.isBefore(today.minusDays(daysOfHours))) {
      OffsetDateTime hour = time.truncatedTo(ChronoUnit.HOURS);
      return new Period(hour.toInstant(), hour.plusHours(1).toInstant());
    }
    OffsetDateTime day = time.truncatedTo(ChronoUnit.DAYS);
    if (!time.isBefore(today.minusDays(daysOfDays).withDayOfMonth(1))) {
      return new Period(day.toInstant(), day.plusDays(1).toInstant());
    }
    return new Period(
        day.withDayOfMonth(1).toInstant(), day.withDayOfMonth(1).plusMonths(1).toInstant());
  }
}
