package io.merapi.controllers.job;

import io.merapi.api.batch.JobStatus;
import java.util.EnumMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/** The pods that a job's status counts. A success counts even when its pod is gone. */
record Counts(
    int pending,
    int running,
    int succeeded,
    int failed,
    int terminating,
    int unknown,
    Map<String, JobStatus.TaskState> byTask) {
  static Counts of(JobStatus status) {
    return new Counts(
        status.pending(),
        status.running(),
        status.succeeded(),
        status.failed(),
        status.terminating(),
        status.unknown(),
        status.taskStatusCount());
  }

  static Counts of(Observation observed, Roster roster) {
    Map<Member.Phase, Slots> slots = new EnumMap<>(Member.Phase.class);
    Map<String, Map<String, Integer>> phasesByTask = new TreeMap<>();
    for (Member.Phase phase : Member.Phase.values()) {
      Slots inPhase =
          phase == Member.Phase.SUCCEEDED ? roster.succeeded() : roster.standingIn(phase);
      slots.put(phase, inPhase);
      inPhase
          .byTask()
          .forEach((task, indexes) ->
              phasesByTask
                  .computeIfAbsent(task, _ -> new TreeMap<>())
                  .put(phase.toString(), indexes.size()));
    }
    ToIntFunction<Member.Phase> count = phase -> slots.getOrDefault(phase, Slots.NONE).size();
    return new Counts(
        count.applyAsInt(Member.Phase.PENDING),
        count.applyAsInt(Member.Phase.RUNNING),
        count.applyAsInt(Member.Phase.SUCCEEDED),
        count.applyAsInt(Member.Phase.FAILED),
        (int) observed.members().stream().filter(roster::isLeaving).count(),
        count.applyAsInt(Member.Phase.UNKNOWN),
        phasesByTask.entrySet().stream()
            .collect(
                Collectors.toMap(
                    Map.Entry::getKey, task -> new JobStatus.TaskState(task.getValue()))));
  }

  /** Once a finished job has no live pod, its counts are a record that no clean-up may change. */
  static boolean isFinal(JobStatus status) {
    return status.phase().finished() && of(status).live() == 0;
  }

  int live() {
    return pending + running + terminating + unknown;
  }
}
