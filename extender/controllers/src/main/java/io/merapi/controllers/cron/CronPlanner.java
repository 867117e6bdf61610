package io.merapi.controllers.cron;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.ObjectReference;
import io.fabric8.kubernetes.api.model.ObjectReferenceBuilder;
import io.merapi.api.Fault;
import io.merapi.api.Metadata;
import io.merapi.api.batch.CronJob;
import io.merapi.api.batch.CronJobSpec;
import io.merapi.api.batch.CronJobStatus;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobPhase;
import io.merapi.controllers.base.Times;
import io.merapi.controllers.owner.Notice;
import io.merapi.controllers.owner.Plan;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides what a CronJob does now. Of the runs that are due, only the latest is ever made. */
final class CronPlanner {
  /** Above this, missed runs are not counted. */
  private static final int MANY_MISSED = 100;

  private static final int SECONDS_A_MINUTE = 60;

  private final CronJob cronJob;
  private final CronJobSpec spec;
  private final List<Job> jobs;
  private final Instant now;
  private final List<Job> delete = new ArrayList<>();
  private final List<Job> create = new ArrayList<>();
  private final List<Notice> news = new ArrayList<>();
  private final List<Notice> obstacles = new ArrayList<>();

  private CronPlanner(CronJob cronJob, List<Job> jobs, Instant now) {
    this.cronJob = cronJob;
    this.spec = cronJob.getSpec();
    this.now = now;
    this.jobs =
        jobs.stream()
            .sorted(
                Comparator.comparing(CronPlanner::createdAt)
                    .thenComparing(job -> job.getMetadata().getName()))
            .toList();
  }

  static Plan<CronJobStatus> plan(CronJob cronJob, List<Job> jobs, Instant now) {
    return new CronPlanner(cronJob, jobs, now).decide();
  }

  private Plan<CronJobStatus> decide() {
    CronJobStatus status = status();
    tellOfEndedJobs();
    trimHistory(phase -> phase == JobPhase.COMPLETED, spec.successfulJobsHistoryLimit());
    trimHistory(
        phase -> phase.finished() && phase != JobPhase.COMPLETED, spec.failedJobsHistoryLimit());
    List<Fault> faults = CronJobRules.faults(cronJob);
    faults.forEach(fault -> obstacles.add(Notice.warning(reasonFor(fault), fault.toString())));
    Instant wake = null;
    if (faults.isEmpty() && !cronJob.isMarkedForDeletion()) {
      Timetable timetable = Timetable.read(spec, _ -> {}).orElseThrow();
      tellOfMissedRuns(timetable, lastRun(cronJob.getStatus()), lastRun(status));
      if (!Boolean.TRUE.equals(spec.suspend())) {
        wake = follow(timetable, lastRun(status));
      }
    }
    return new Plan<>(status, delete, create, news, obstacles, wake);
  }

  private CronJobStatus status() {
    CronJobStatus old = cronJob.getStatus();
    return new CronJobStatus(
        active().map(CronPlanner::reference).toList(),
        latest(
            old.lastScheduleTime(),
            jobs.stream().map(job -> Metadata.annotation(job, CronJob.SCHEDULED_TIME).orElse(""))),
        latest(
            old.lastSuccessfulTime(),
            jobs.stream()
                .filter(job -> job.getStatus().phase() == JobPhase.COMPLETED)
                .map(job -> requireNonNullElse(job.getStatus().state().lastTransitionTime(), ""))));
  }

  /** Returns the time of the next run, if there will be one. */
  private @Nullable Instant follow(Timetable timetable, Instant lastRun) {
    Optional<Instant> due = timetable.schedule().latest(lastRun, now);
    due.ifPresent(time -> start(timetable, time));
    Instant next = timetable.schedule().after(due.orElse(lastRun)).findFirst().orElse(null);
    if (next == null) {
      obstacles.add(
          Notice.warning(
              "InvalidSchedule",
              "spec.schedule: no date ever matches \"%s\"".formatted(spec.schedule())));
    }
    return next;
  }

  private void start(Timetable timetable, Instant time) {
    String when = DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time.atZone(timetable.zone()));
    Long deadline = spec.startingDeadlineSeconds();
    if (deadline != null && Duration.between(time, now).toSeconds() > deadline) {
      obstacles.add(
          Notice.warning(
              "MissSchedule",
              "The run of %s could not start within %d seconds, and is left out"
                  .formatted(when, deadline)));
      return;
    }
    Optional<Job> running = active().findFirst();
    if (spec.concurrencyPolicy() == CronJobSpec.ConcurrencyPolicy.FORBID && running.isPresent()) {
      obstacles.add(
          Notice.warning(
              "ForbidConcurrent",
              "The run of %s waits for job %s to finish"
                  .formatted(when, running.get().getMetadata().getName())));
      return;
    }
    if (spec.concurrencyPolicy() == CronJobSpec.ConcurrencyPolicy.REPLACE) {
      active().filter(job -> !job.isMarkedForDeletion()).forEach(delete::add);
    }
    // Names by the minute, which are Volcano's, would let only one run start in each.
    boolean frequent =
        timetable.schedule() instanceof Schedule.Interval interval
            && interval.seconds() < SECONDS_A_MINUTE;
    create.add(job(time.getEpochSecond() / (frequent ? 1 : SECONDS_A_MINUTE), when));
  }

  private Job job(long number, String when) {
    CronJobSpec.Template template = spec.jobTemplate();
    Job job = new Job();
    job.setMetadata(
        new ObjectMetaBuilder()
            .withName(cronJob.getMetadata().getName() + "-" + number)
            .addToLabels(template.metadata().labels())
            .addToAnnotations(template.metadata().annotations())
            .addToAnnotations(CronJob.SCHEDULED_TIME, when)
            .addAllToFinalizers(template.metadata().finalizers())
            .build());
    job.setSpec(template.spec());
    return job;
  }

  private void trimHistory(Predicate<JobPhase> phases, int limit) {
    List<Job> ended =
        jobs.stream()
            .filter(job -> phases.test(job.getStatus().phase()) && !job.isMarkedForDeletion())
            .toList();
    delete.addAll(ended.subList(0, Math.clamp((long) ended.size() - limit, 0, ended.size())));
  }

  private void tellOfEndedJobs() {
    for (ObjectReference former : cronJob.getStatus().active()) {
      Optional<JobPhase> phase =
          jobs.stream()
              .filter(job -> job.getMetadata().getUid().equals(former.getUid()))
              .map(job -> job.getStatus().phase())
              .findFirst();
      if (phase.isEmpty()) {
        news.add(
            Notice.normal(
                "StaleReference",
                "Job %s was deleted before it finished".formatted(former.getName())));
      } else if (phase.get().finished()) {
        news.add(
            new Notice(
                phase.get() != JobPhase.COMPLETED,
                "SawCompletedJob",
                "Job %s is %s".formatted(former.getName(), phase.get())));
      }
    }
  }

  private void tellOfMissedRuns(Timetable timetable, Instant earlier, Instant later) {
    long missed =
        timetable
            .schedule()
            .after(earlier)
            .takeWhile(later::isAfter)
            .limit(MANY_MISSED + 1)
            .count();
    String span = "between %s and %s".formatted(earlier, later);
    if (missed > MANY_MISSED) {
      news.add(
          Notice.warning(
              "TooManyMissedTimes", "Runs left out %s: over %d".formatted(span, MANY_MISSED)));
    } else if (missed > 0) {
      news.add(Notice.warning("MissSchedule", "Runs left out %s: %d".formatted(span, missed)));
    }
  }

  private Stream<Job> active() {
    return jobs.stream().filter(job -> !job.getStatus().phase().finished());
  }

  private Instant lastRun(CronJobStatus status) {
    return Times.parse(status.lastScheduleTime())
        .orElse(createdAt(cronJob))
        .truncatedTo(ChronoUnit.SECONDS);
  }

  private static String reasonFor(Fault fault) {
    return switch (fault.path()) {
      case "spec.schedule" -> "InvalidSchedule";
      case "spec.timeZone" -> "InvalidTimeZone";
      default -> "InvalidName";
    };
  }

  private static Instant createdAt(HasMetadata object) {
    return Instant.parse(object.getMetadata().getCreationTimestamp());
  }

  private static @Nullable String latest(@Nullable String old, Stream<String> others) {
    Instant known = Times.parse(old).orElse(Instant.MIN);
    return others
        .flatMap(text -> Times.parse(text).stream())
        .filter(known::isBefore)
        .max(Comparator.naturalOrder())
        .map(Instant::toString)
        .orElse(old);
  }

  private static ObjectReference reference(Job job) {
    return new ObjectReferenceBuilder()
        .withApiVersion(job.getApiVersion())
        .withKind(job.getKind())
        .withNamespace(job.getMetadata().getNamespace())
        .withName(job.getMetadata().getName())
        .withUid(job.getMetadata().getUid())
        .build();
  }
}
