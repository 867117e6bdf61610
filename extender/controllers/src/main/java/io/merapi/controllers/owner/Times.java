package io.merapi.controllers.owner;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the times in statuses and annotations, which anyone may have written. */
public final class Times {
  private Times() {}

  /** Empty for what is absent or no RFC 3339 time. */
  public static Optional<Instant> parse(@Nullable String text) {
    try {
      return Optional.ofNullable(text).map(time -> OffsetDateTime.parse(time).toInstant());
    } catch (DateTimeParseException _) {
      return Optional.empty();
    }
  }
}
