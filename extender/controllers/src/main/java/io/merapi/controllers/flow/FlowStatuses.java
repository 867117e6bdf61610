package io.merapi.controllers.flow;

import static java.util.Objects.requireNonNull;

import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobPhase;
import io.merapi.api.batch.JobStatus;
import io.merapi.api.batch.TaskSpec;
import io.merapi.api.flow.JobFlowStatus;
import io.merapi.api.flow.JobFlowStatus.Condition;
import io.merapi.api.flow.JobFlowStatus.JobHistory;
import io.merapi.api.flow.JobFlowStatus.Period;
import io.merapi.controllers.base.Times;
import io.merapi.controllers.owner.Notice;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Keeps a flow's record of its jobs. Once it has a job's end, that entry never changes. */
final class FlowStatuses {
  /** For each job, so that one that restarts for ever cannot fill the object. */
  private static final int MOST_PERIODS = 10;

  private final Map<String, Condition> conditions = new TreeMap<>();
  private final Map<String, JobHistory> histories = new LinkedHashMap<>();
  private final List<Notice> news = new ArrayList<>();
  private final String now;

  /** The old record, brought up to date with all the flow's jobs that exist. */
  FlowStatuses(JobFlowStatus old, List<Job> jobs, Instant now) {
    this.now = now.truncatedTo(ChronoUnit.SECONDS).toString();
    old.conditions()
        .forEach((name, condition) -> {
          if (condition.createTime() != null) {
            conditions.put(name, condition);
          }
        });
    old.jobStatusList().forEach(history -> histories.put(String.valueOf(history.name()), history));
    Set<String> absent = new TreeSet<>(conditions.keySet());
    for (Job job : jobs) {
      absent.remove(job.getMetadata().getName());
      if (!hasEnded(job.getMetadata().getName())) {
        observe(job);
      }
    }
    absent.stream().filter(name -> !hasEnded(name)).forEach(this::noteDeletion);
  }

  static List<String> unfinishedJobs(JobFlowStatus status) {
    return Stream.concat(
            Stream.of(status.pendingJobs(), status.runningJobs(), status.unKnowJobs())
                .flatMap(List::stream),
            // Volcano lists a job that is Completing or Terminating only here.
            status.conditions().entrySet().stream()
                .filter(job ->
                    job.getValue().createTime() != null && Outcome.of(job.getValue()).isEmpty())
                .map(Map.Entry::getKey))
        .distinct()
        .toList();
  }

  /** Every job that has been made, by name. */
  Map<String, Condition> made() {
    return conditions;
  }

  List<Notice> news() {
    return news;
  }

  /** With {@code unmade}, which gives a phase for the name of each job that has not been made. */
  JobFlowStatus status(JobFlowStatus.Phase phase, Map<String, String> unmade) {
    Map<String, Condition> all = new TreeMap<>(conditions);
    unmade.forEach((name, why) -> all.put(name, new Condition(why, null, null, Map.of())));
    return new JobFlowStatus(
        new JobFlowStatus.State(phase),
        named(JobPhase.PENDING),
        named(JobPhase.RUNNING, JobPhase.COMPLETING, JobPhase.TERMINATING),
        named(JobPhase.FAILED),
        named(JobPhase.COMPLETED),
        named(JobPhase.TERMINATED),
        named(JobPhase.RESTARTING, JobPhase.ABORTING, JobPhase.ABORTED),
        List.copyOf(histories.values()),
        all);
  }

  private List<String> named(JobPhase... phases) {
    return conditions.entrySet().stream()
        .filter(job ->
            Stream.of(phases).anyMatch(phase -> phase.toString().equals(job.getValue().phase())))
        .map(Map.Entry::getKey)
        .toList();
  }

  private boolean hasEnded(String name) {
    return Optional.ofNullable(conditions.get(name)).flatMap(Outcome::of).isPresent();
  }

  private void observe(Job job) {
    String name = job.getMetadata().getName();
    JobStatus status = job.getStatus();
    boolean finished = status.phase().finished();
    var condition =
        new Condition(
            status.phase().toString(),
            job.getMetadata().getCreationTimestamp(),
            status.runningDuration(),
            finished || job.isMarkedForDeletion()
                ? countsOfAllPods(job)
                : status.taskStatusCount());
    String since =
        Times.parse(status.state().lastTransitionTime()).map(Instant::toString).orElse(now);
    note(name, condition, since, status.retryCount());
    if (finished) {
      news.add(
          new Notice(
              status.phase() != JobPhase.COMPLETED,
              "JobFinished",
              "Job %s is %s".formatted(name, status.phase())));
    } else if (job.isMarkedForDeletion()) {
      noteDeletion(name);
    }
  }

  private void noteDeletion(String name) {
    Condition last = requireNonNull(conditions.get(name));
    note(
        name,
        new Condition(
            JobPhase.TERMINATED.toString(),
            last.createTime(),
            last.runningDuration(),
            last.taskStatusCount()),
        now,
        Optional.ofNullable(histories.get(name)).map(JobHistory::restartCount).orElse(0));
    news.add(
        Notice.warning(
            "JobDeleted",
            "Job %s was deleted before it finished, and counts as Terminated".formatted(name)));
  }

  private void note(String name, Condition condition, String since, int restarts) {
    conditions.put(name, condition);
    List<Period> periods =
        new ArrayList<>(
            Optional.ofNullable(histories.get(name))
                .map(JobHistory::runningHistories)
                .orElse(List.of()));
    if (periods.isEmpty() || !Objects.equals(periods.getLast().state(), condition.phase())) {
      if (!periods.isEmpty()) {
        Period last = periods.removeLast();
        periods.add(new Period(last.state(), last.startTimestamp(), since));
      }
      periods.add(new Period(condition.phase(), since, null));
    }
    histories.put(
        name,
        new JobHistory(
            name,
            condition.phase(),
            condition.createTime(),
            hasEnded(name) ? since : null,
            restarts,
            periods.subList(Math.max(0, periods.size() - MOST_PERIODS), periods.size())));
  }

  /** Pods that were stopped or never made count as Unknown, so that the total outlives the job. */
  private static Map<String, JobStatus.TaskState> countsOfAllPods(Job job) {
    Map<String, JobStatus.TaskState> counts = new TreeMap<>(job.getStatus().taskStatusCount());
    for (TaskSpec task : job.getSpec().tasks()) {
      Map<String, Integer> phases =
          new TreeMap<>(
              counts.getOrDefault(task.name(), new JobStatus.TaskState(Map.of())).phase());
      int uncounted = task.replicas() - phases.values().stream().mapToInt(Integer::intValue).sum();
      if (uncounted > 0) {
        phases.merge("Unknown", uncounted, Integer::sum);
        counts.put(task.name(), new JobStatus.TaskState(phases));
      }
    }
    return counts;
  }
}
