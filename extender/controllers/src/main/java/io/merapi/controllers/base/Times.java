package io.merapi.controllers.base;

import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Times as Kubernetes writes them, in whole seconds. */
public final class Times {
  private Times() {}

  /** Empty for what is absent or no RFC 3339 time, as anyone may have written it. */
  public static Optional<Instant> parse(@Nullable String text) {
    try {
      return Optional.ofNullable(text).map(time -> OffsetDateTime.parse(time).toInstant());
    } catch (DateTimeParseException _) {
      return Optional.empty();
    }
  }

  public static String format(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS).toString();
  }

  /** As Go does, such as {@code 1h0m5s}. */
  public static String format(Duration duration) {
    if (duration.toHours() > 0) {
      return "%dh%dm%ds"
          .formatted(duration.toHours(), duration.toMinutesPart(), duration.toSecondsPart());
    }
    return duration.toMinutes() > 0
        ? "%dm%ds".formatted(duration.toMinutes(), duration.toSecondsPart())
        : Math.max(0, duration.toSeconds()) + "s";
  }

  public static Instant roundUp(Instant time) {
    return time.minusNanos(1).truncatedTo(ChronoUnit.SECONDS).plusSeconds(1);
  }
}
