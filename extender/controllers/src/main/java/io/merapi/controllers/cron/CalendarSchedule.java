package io.merapi.controllers.cron;

import io.merapi.controllers.cron.CronField.Values;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Five cron fields, read on the clocks of one zone. */
record CalendarSchedule(
    Values minutes, Values hours, Values days, Values months, Values weekdays, ZoneId zone)
    implements Schedule {
  /** The longest wait for a date that exists: 29 February, across a year such as 2100. */
  private static final int LONGEST_GAP_DAYS = 8 * 366;

  private static final int HOURS_A_DAY = 24;

  static CalendarSchedule of(List<String> fields, ZoneId zone) {
    if (fields.size() != CronField.values().length) {
      throw new IllegalArgumentException(
          "it has %d fields, not the five of minute, hour, day of month, month and day of week"
              .formatted(fields.size()));
    }
    return new CalendarSchedule(
        CronField.MINUTE.parse(fields.get(0)),
        CronField.HOUR.parse(fields.get(1)),
        CronField.DAY_OF_MONTH.parse(fields.get(2)),
        CronField.MONTH.parse(fields.get(3)),
        CronField.DAY_OF_WEEK.parse(fields.get(4)),
        zone);
  }

  @Override
  public Stream<Instant> after(Instant start) {
    return Stream.iterate(next(start), Optional::isPresent, time -> next(time.orElseThrow()))
        .map(Optional::orElseThrow);
  }

  @Override
  public Optional<Instant> latest(Instant start, Instant now) {
    return datesFrom(LocalDate.ofInstant(now, zone), -1)
        .map(
            date -> timesOn(date).filter(time -> !time.isAfter(now)).max(Comparator.naturalOrder()))
        .flatMap(Optional::stream)
        .findFirst()
        .filter(start::isBefore);
  }

  private Optional<Instant> next(Instant start) {
    return datesFrom(LocalDate.ofInstant(start, zone), 1)
        .map(date -> timesOn(date).filter(start::isBefore).min(Comparator.naturalOrder()))
        .flatMap(Optional::stream)
        .findFirst();
  }

  private Stream<LocalDate> datesFrom(LocalDate first, int step) {
    return Stream.iterate(first, date -> date.plusDays(step))
        .limit(LONGEST_GAP_DAYS)
        .filter(this::matches);
  }

  private boolean matches(LocalDate date) {
    boolean day = days.numbers().get(date.getDayOfMonth());
    boolean weekday = weekdays.numbers().get(date.getDayOfWeek().getValue() % 7);
    return months.numbers().get(date.getMonthValue())
        && ((days.starred() || weekdays.starred()) ? (day && weekday) : (day || weekday));
  }

  private Stream<Instant> timesOn(LocalDate date) {
    return hours.numbers().stream()
        .boxed()
        .flatMap(hour -> minutes.numbers().stream().mapToObj(minute -> LocalTime.of(hour, minute)))
        .flatMap(time -> instantsOf(date.atTime(time)));
  }

  /**
   * A schedule for every hour keeps its pace when the clocks change. One for particular hours runs
   * once for each: a skipped time as the clocks jump, and a repeated one when it first comes.
   */
  private Stream<Instant> instantsOf(LocalDateTime time) {
    if (hours.numbers().cardinality() == HOURS_A_DAY) {
      return zone.getRules().getValidOffsets(time).stream().map(time::toInstant);
    }
    ZoneOffsetTransition change = zone.getRules().getTransition(time);
    return Stream.of(
        change != null && change.isGap() ? change.getInstant() : time.atZone(zone).toInstant());
  }
}
