package io.merapi.controllers.cron;

import io.merapi.fuzz.Target;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;

/** Schedules, and the search for their times. */
public final class CronTargets {
  private static final Instant START = Instant.parse("2026-03-28T12:00:00Z");

  private CronTargets() {}

  public static List<Target> all() {
    return List.of(
        Target.ofText(
            "schedule",
            CronTargets::read,
            "*/15 2-4 1,15 JAN-MAR mon",
            "@every 1h30m",
            "@daily",
            "0 0 30 2 ?"));
  }

  private static void read(String text) {
    Schedule schedule;
    try {
      schedule = Schedule.parse(text, ZoneId.of("Europe/Berlin"));
    } catch (IllegalArgumentException _) {
      return;
    }
    if (schedule.after(START).limit(3).anyMatch(time -> !time.isAfter(START))) {
      throw new AssertionError("a time of " + text + " is not after the start");
    }
    schedule.latest(START, START.plus(Duration.ofDays(2)));
  }
}
