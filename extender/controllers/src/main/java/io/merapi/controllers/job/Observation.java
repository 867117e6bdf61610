package io.merapi.controllers.job;

import io.merapi.api.Fault;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobSpec;
import io.merapi.api.batch.JobStatus;
import io.merapi.api.bus.Command;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.PodGroupCondition;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that one step of a job's life depends on.
 *
 * @param job with its defaults applied
 * @param faults nothing is made for a job that has any
 * @param needs what one pod of each task asks for, highest priority first; empty if there are
 *     faults
 * @param expected slots whose pods have been created, but not yet seen
 * @param missingClaims the names of those of its claims that do not exist
 * @param command the oldest that waits
 * @param setback why the last attempt to make something failed
 */
record Observation(
    Job job,
    List<Fault> faults,
    List<TaskNeeds> needs,
    List<Member> members,
    Slots expected,
    @Nullable PodGroup group,
    Set<String> missingClaims,
    @Nullable Command command,
    @Nullable Note setback,
    Instant now) {
  JobSpec spec() {
    return job.getSpec();
  }

  JobStatus status() {
    return job.getStatus();
  }

  /** Why the scheduler does not place the gang. */
  Optional<PodGroupCondition> unschedulable() {
    return Optional.ofNullable(group).stream()
        .flatMap(present -> present.getStatus().conditions().stream())
        .filter(condition ->
            PodGroupCondition.UNSCHEDULABLE.equals(condition.type())
                && "True".equals(condition.status()))
        .findFirst();
  }

  /** A group that a user made under the job's name is used as it is, and never changed. */
  boolean ownsGroup() {
    return group != null && Job.ownerOf(group).isPresent();
  }
}
