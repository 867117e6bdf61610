package io.merapi.controllers.job;

import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobNames;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The place of one pod in a job. Its pods come and go under one name. */
record Slot(String task, int index) {
  static final int MOST_PER_TASK = 65_535;

  private static final Pattern NAME = Pattern.compile("(.+)-(0|[1-9]\\d{0,4})");

  /** From the name, which unlike a label cannot be edited. */
  static Optional<Slot> of(String job, String pod) {
    if (!pod.startsWith(job + "-")) {
      return Optional.empty();
    }
    Matcher parts = NAME.matcher(pod.substring(job.length() + 1));
    return parts.matches()
        ? Optional.of(new Slot(parts.group(1), Integer.parseInt(parts.group(2))))
            .filter(slot -> slot.index < MOST_PER_TASK)
        : Optional.empty();
  }

  String podName(Job job) {
    return JobNames.pod(job.getMetadata().getName(), task, index);
  }
}
