package io.merapi.hub.workload;

import io.merapi.api.batch.JobPhase;
import io.merapi.api.batch.JobStatus;
import io.merapi.api.hub.Part;
import io.merapi.api.schema.StandardCondition;
import io.merapi.api.training.HyperJob;
import io.merapi.api.training.HyperJobStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.TreeMap;
import java.util.function.ToIntFunction;

/** Adds the statuses of its parts up to that of a HyperJob. */
public final class HyperJobStatuses {
  private HyperJobStatuses() {}

  /**
   * As in Volcano Global, it ends only when all of its parts have.
   *
   * @param parts each with its status
   * @param dispatched the reason and the message of the condition {@code Dispatched}
   */
  public static HyperJobStatus of(
      Workload workload, SequencedMap<Part, JobStatus> parts, Note dispatched, Instant now) {
    HyperJob job = (HyperJob) workload.object();
    List<StandardCondition> old = job.getStatus().conditions();
    List<StandardCondition> conditions = new ArrayList<>();
    conditions.add(
        StandardCondition.after(
            old,
            HyperJobStatus.DISPATCHED,
            dispatched.reason().equals(Note.DISPATCHED),
            dispatched.reason(),
            dispatched.message(),
            now));
    List<JobPhase> phases = parts.values().stream().map(JobStatus::phase).toList();
    if (!phases.isEmpty()
        && phases.stream().allMatch(phase -> phase.finished() || phase == JobPhase.ABORTED)) {
      int completed = Collections.frequency(phases, JobPhase.COMPLETED);
      boolean hasSucceeded = completed >= workload.minimumOf(phases.size());
      conditions.add(
          StandardCondition.after(
              old,
              hasSucceeded ? HyperJobStatus.COMPLETED : HyperJobStatus.FAILED,
              true,
              hasSucceeded
                  ? completed == phases.size()
                      ? "AllChildVCJobsCompleted"
                      : "EnoughChildVCJobsCompleted"
                  : "SomeChildVCJobsUnsuccessful",
              "%d of its %d parts have completed".formatted(completed, phases.size()),
              now));
    }
    return new HyperJobStatus(
        conditions,
        workload.templates().keySet().stream().map(name -> sumOf(name, parts)).toList(),
        parts.size(),
        job.getMetadata().getGeneration());
  }

  private static HyperJobStatus.OfReplicatedJob sumOf(
      String name, SequencedMap<Part, JobStatus> parts) {
    Map<String, JobStatus.State> states = new TreeMap<>();
    List<JobStatus> own = new ArrayList<>();
    parts.forEach((part, status) -> {
      if (part.replicatedJob().equals(name)) {
        JobStatus.State state = status.state();
        states.put(
            part.name(),
            new JobStatus.State(
                status.phase(), state.reason(), state.message(), state.lastTransitionTime()));
        own.add(status);
      }
    });
    ToIntFunction<ToIntFunction<JobStatus>> sum = count -> own.stream().mapToInt(count).sum();
    return new HyperJobStatus.OfReplicatedJob(
        name,
        states,
        sum.applyAsInt(JobStatus::pending),
        sum.applyAsInt(JobStatus::running),
        sum.applyAsInt(JobStatus::succeeded),
        sum.applyAsInt(JobStatus::failed),
        sum.applyAsInt(JobStatus::terminating),
        sum.applyAsInt(JobStatus::unknown));
  }
}
