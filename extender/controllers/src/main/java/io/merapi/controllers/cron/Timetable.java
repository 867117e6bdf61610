package io.merapi.controllers.cron;

import static java.util.Objects.requireNonNull;

import io.merapi.api.Fault;
import io.merapi.api.batch.CronJobSpec;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A CronJob's schedule and zone, as read from its spec. */
record Timetable(Schedule schedule, ZoneId zone) {
  private static final Pattern ZONE_NAME =
      Pattern.compile("[A-Za-z][\\w+-]{0,13}(/[A-Za-z][\\w+-]{0,13}){0,2}");

  /** IANA's names that Java lacks. */
  private static final Map<String, String> ALIASES =
      Map.of(
          "EST",
          "America/Panama",
          "MST",
          "America/Phoenix",
          "HST",
          "Pacific/Honolulu",
          "ROC",
          "Asia/Taipei",
          "GMT+0",
          "GMT",
          "GMT-0",
          "GMT");

  // Java would also take offsets such as UTC+7, which mean the opposite elsewhere.
  private static final Set<String> ZONES = Set.copyOf(ZoneId.getAvailableZoneIds());

  /** Empty if there are faults, which {@code faults} is told. */
  static Optional<Timetable> read(CronJobSpec spec, Consumer<Fault> faults) {
    Optional<ZoneId> zone = attempt("spec.timeZone", () -> zone(spec.timeZone()), faults);
    return attempt(
            "spec.schedule", () -> schedule(spec.schedule(), zone.orElse(ZoneOffset.UTC)), faults)
        .flatMap(schedule -> zone.map(valid -> new Timetable(schedule, valid)));
  }

  private static <T> Optional<T> attempt(String path, Supplier<T> reader, Consumer<Fault> faults) {
    try {
      return Optional.of(reader.get());
    } catch (IllegalArgumentException refusal) {
      faults.accept(new Fault(path, requireNonNull(refusal.getMessage())));
      return Optional.empty();
    }
  }

  private static Schedule schedule(String text, ZoneId zone) {
    if (text.isBlank()) {
      throw new IllegalArgumentException("schedule is required, but got empty");
    }
    if (text.contains("TZ")) {
      throw new IllegalArgumentException(
          "schedule should not contain TZ or CRON_TZ, TZ should only be set in the timeZone field");
    }
    try {
      return Schedule.parse(text, zone);
    } catch (IllegalArgumentException refusal) {
      throw new IllegalArgumentException(
          "schedule is not a valid cron expression: " + refusal.getMessage(), refusal);
    }
  }

  private static ZoneId zone(@Nullable String name) {
    if (name == null) {
      return ZoneOffset.UTC;
    }
    if (name.isEmpty()) {
      throw new IllegalArgumentException(
          "timeZone must be nil or non-empty string, got empty string");
    }
    if (name.equalsIgnoreCase("Local")) {
      throw new IllegalArgumentException(
          "timeZone can't be Local, and must be defined in https://www.iana.org/time-zones");
    }
    String known = ALIASES.getOrDefault(name, name);
    if (!ZONES.contains(known)) {
      // Volcano has one phrase for a name that could be a zone's, and one for a name that could
      // not.
      throw new IllegalArgumentException(
          "%s timeZone \"%s\": give an IANA name, such as Asia/Jakarta"
              .formatted(ZONE_NAME.matcher(name).matches() ? "invalid" : "unknown", name));
    }
    return ZoneId.of(known);
  }
}
