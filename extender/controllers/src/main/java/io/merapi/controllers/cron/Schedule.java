package io.merapi.controllers.cron;

import io.merapi.api.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The times at which a CronJob runs. */
sealed interface Schedule permits CalendarSchedule, Schedule.Interval {
  /** The times after {@code start}, in order. There may be none, or no end to them. */
  Stream<Instant> after(Instant start);

  /** The last of the times after {@code start} that is not after {@code now}. */
  Optional<Instant> latest(Instant start, Instant now);

  /** Throws an {@link IllegalArgumentException} that says what is wrong. */
  static Schedule parse(String text, ZoneId zone) {
    List<String> words = List.of(text.strip().split("\\s+", -1));
    String first = words.getFirst();
    if (first.equals("@every")) {
      Duration length = Durations.parse(String.join(" ", words.subList(1, words.size())));
      if (!length.isPositive()) {
        throw new IllegalArgumentException("the interval must be above zero");
      }
      return new Interval(Math.max(1, length.toSeconds()));
    }
    return first.startsWith("@")
        ? parse(fieldsOf(text.strip()), zone)
        : CalendarSchedule.of(words, zone);
  }

  private static String fieldsOf(String descriptor) {
    return switch (descriptor) {
      case "@yearly", "@annually" -> "0 0 1 1 *";
      case "@monthly" -> "0 0 1 * *";
      case "@weekly" -> "0 0 * * 0";
      case "@daily", "@midnight" -> "0 0 * * *";
      case "@hourly" -> "0 * * * *";
      default ->
          throw new IllegalArgumentException(
              "\"%s\" is none of @yearly, @annually, @monthly, @weekly, @daily, @midnight, @hourly and @every"
                  .formatted(descriptor));
    };
  }

  /** Counted from the start that is given, which is the last run, so a late run shifts no other. */
  record Interval(long seconds) implements Schedule {
    @Override
    public Stream<Instant> after(Instant start) {
      return Stream.iterate(start.plusSeconds(seconds), time -> time.plusSeconds(seconds));
    }

    @Override
    public Optional<Instant> latest(Instant start, Instant now) {
      long count = Duration.between(start, now).toSeconds() / seconds;
      return count > 0 ? Optional.of(start.plusSeconds(count * seconds)) : Optional.empty();
    }
  }
}
