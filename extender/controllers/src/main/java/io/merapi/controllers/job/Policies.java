package io.merapi.controllers.job;

import io.merapi.api.Durations;
import io.merapi.api.batch.JobAction;
import io.merapi.api.batch.JobEvent;
import io.merapi.api.batch.LifecyclePolicy;
import io.merapi.api.batch.TaskSpec;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.PodGroupStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the events in what is observed, and what the job's policies say to each. */
final class Policies {
  /** For events of the same second: a job that is done must not be run again. */
  private static final List<JobAction> PRECEDENCE =
      List.of(
          JobAction.COMPLETE_JOB,
          JobAction.TERMINATE_JOB,
          JobAction.ABORT_JOB,
          JobAction.RESTART_JOB,
          JobAction.RESTART_TASK,
          JobAction.RESTART_PARTITION,
          JobAction.RESTART_POD,
          JobAction.RESUME_JOB);

  static final Comparator<Trigger> EARLIEST_FIRST =
      Comparator.comparing(Trigger::due)
          .thenComparingInt(trigger -> PRECEDENCE.indexOf(trigger.action()));

  /** An evicted pod that never finishes terminating must not make restarts free for ever. */
  private static final Duration AFTERMATH = Duration.ofMinutes(2);

  private final Observation observed;
  private final Roster roster;
  private final boolean evicting;
  private final Map<Kind, Match> matches = new LinkedHashMap<>();

  /** A policy's answer to an event. Its trigger is due when the event happened. */
  record Match(Trigger trigger, Duration timeout) {}

  /**
   * The pods of one kind are dealt with together, so that a large job has few events and timers.
   */
  private record Kind(JobEvent event, JobAction action, Duration timeout, Object apart) {}

  private Policies(Observation observed, Roster roster) {
    this.observed = observed;
    this.roster = roster;
    // The peers of an evicted pod often fail for its loss.
    evicting =
        observed.members().stream()
            .anyMatch(member ->
                member.evictedByUs()
                    && (member.tracked()
                        || member.changed().plus(AFTERMATH).isAfter(observed.now())));
  }

  /**
   * @param succeededBefore as the job remembered it before this step
   */
  static List<Match> match(Observation observed, Roster roster, Slots succeededBefore) {
    Policies policies = new Policies(observed, roster);
    observed.members().stream()
        .filter(
            member -> roster.isCurrent(member) && member.version() >= observed.status().version())
        .forEach(policies::matchPod);
    observed.spec().tasks().forEach(task -> policies.matchTask(task, succeededBefore));
    policies.matchGroup();
    return List.copyOf(policies.matches.values());
  }

  private void matchPod(Member member) {
    if (member.terminating() && !member.tracked()) {
      return;
    }
    if (member.phase() == Member.Phase.FAILED && raise(JobEvent.POD_FAILED, member)) {
      return;
    }
    if (member.terminating()) {
      raise(JobEvent.POD_EVICTED, member);
    } else if (member.phase() == Member.Phase.PENDING) {
      raise(JobEvent.POD_PENDING, member);
    }
  }

  private void matchTask(TaskSpec task, Slots succeededBefore) {
    Slots slots = Slots.of(task);
    List<Member> members =
        observed.members().stream().filter(member -> slots.contains(member.slot())).toList();
    if (roster.succeeded().containsAll(slots) && !succeededBefore.containsAll(slots)) {
      Instant last =
          members.stream()
              .map(Member::changed)
              .max(Comparator.naturalOrder())
              .orElse(observed.now());
      raise(JobEvent.TASK_COMPLETED, task.policies(), slots, last, 0);
    }
    int restarts =
        members.stream()
            .filter(member -> roster.isCurrent(member) && !member.terminating())
            .mapToInt(Member::restarts)
            .sum();
    if (restarts >= Math.max(1, task.maxRetry())) {
      raise(JobEvent.TASK_FAILED, task.policies(), slots, observed.now(), 0);
    }
  }

  /** The group's phase can lag behind its pods, so they must bear it out. */
  private void matchGroup() {
    PodGroup group = observed.group();
    if (group != null
        && group.getStatus().phase() == PodGroupStatus.Phase.UNKNOWN
        && !roster.standingIn(Member.Phase.RUNNING).isEmpty()
        && !roster.standingIn(Member.Phase.PENDING).isEmpty()) {
      raise(JobEvent.UNKNOWN, List.of(), roster.all(), observed.now(), 0);
    }
  }

  private boolean raise(JobEvent event, Member member) {
    Slot slot = member.slot();
    return raise(
        event,
        observed.spec().task(slot.task()).orElseThrow().policies(),
        Slots.range(slot.task(), slot.index(), slot.index() + 1),
        member.changed(),
        event == JobEvent.POD_FAILED ? member.exitCode() : 0);
  }

  private boolean raise(
      JobEvent event, List<LifecyclePolicy> ofTask, Slots slots, Instant time, int exitCode) {
    LifecyclePolicy policy =
        Stream.concat(ofTask.stream(), observed.spec().policies().stream())
            .filter(candidate -> covers(candidate, event, exitCode))
            .findFirst()
            .orElse(null);
    JobAction action = policy == null ? null : JobAction.parse(policy.action()).orElse(null);
    Duration timeout = policy == null ? null : timeoutOf(policy);
    if (action == null || action == JobAction.RESUME_JOB || timeout == null) {
      return false;
    }
    Object apart =
        switch (event) {
          case POD_PENDING -> time;
          case POD_FAILED, POD_EVICTED -> event;
          default -> slots;
        };
    matches.merge(
        new Kind(event, action, timeout, apart),
        new Match(new Trigger(time, event, action, slots, evicting), timeout),
        Policies::join);
    return true;
  }

  private static Match join(Match one, Match other) {
    Trigger earlier = Collections.min(List.of(one.trigger(), other.trigger()), EARLIEST_FIRST);
    return new Match(
        earlier.forSlots(one.trigger().slots().plus(other.trigger().slots())), one.timeout());
  }

  private static boolean covers(LifecyclePolicy policy, JobEvent event, int exitCode) {
    if (event == JobEvent.POD_PENDING && policy.timeout() == null) {
      return false;
    }
    return policy.allEvents().contains(event)
        || policy.allEvents().contains(JobEvent.ANY)
        || (exitCode != 0 && Objects.equals(policy.exitCode(), exitCode));
  }

  /** Null if it cannot be read, which the job's faults tell. */
  private static @Nullable Duration timeoutOf(LifecyclePolicy policy) {
    try {
      return policy.timeout() == null ? Duration.ZERO : Durations.parse(policy.timeout());
    } catch (IllegalArgumentException _) {
      return null;
    }
  }
}
