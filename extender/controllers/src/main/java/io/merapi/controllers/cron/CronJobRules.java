package io.merapi.controllers.cron;

import static java.util.Objects.requireNonNullElse;

import io.merapi.api.Fault;
import io.merapi.api.batch.CronJob;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** What makes a CronJob unacceptable, apart from the job in its template. */
public final class CronJobRules {
  /** A job's name is a label's value, of at most 63 characters, and adds up to 11 to this one. */
  private static final int LONGEST_NAME = 52;

  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9]([\\w.-]*[A-Za-z0-9])?");

  private CronJobRules() {}

  public static List<Fault> faults(CronJob cronJob) {
    List<Fault> faults = new ArrayList<>();
    var _ = Timetable.read(cronJob.getSpec(), faults::add);
    String name = requireNonNullElse(cronJob.getMetadata().getName(), "");
    if (name.length() > LONGEST_NAME) {
      faults.add(
          new Fault(
              "metadata.name",
              "the name must be no more than %d characters, to leave room for the time in its jobs' names"
                  .formatted(LONGEST_NAME)));
    } else if (!NAME.matcher(name).matches()) {
      faults.add(
          new Fault(
              "metadata.name",
              "invalid cronJob name \"%s\": use letters and digits, with hyphens or dots between them"
                  .formatted(name)));
    }
    return faults;
  }
}
