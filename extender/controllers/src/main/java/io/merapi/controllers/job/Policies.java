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
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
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

  /** For so long after an eviction, the failures of the evicted pod's peers are put down to it. */
  private static final Duration AFTERMATH = Duration.ofMinutes(2);

  /** Pending pods that were created no further apart wait together, and so cost one retry. */
  private static final Duration TOGETHER = Duration.ofSeconds(2);

  /** The scheduler's reasons for a gang whose pods do not all exist yet. */
  private static final Set<String> INCOMPLETE = Set.of("NotEnoughTasks", "NotEnoughPodsOfTask");

  private final Observation observed;
  private final Roster roster;
  private final Optional<Instant> lastEviction;
  private final Map<Instant, Instant> endOfWave = new HashMap<>();
  private final Map<Kind, Match> matches = new LinkedHashMap<>();

  /** A policy's answer to an event. Its trigger is due when the event happened. */
  record Match(Trigger trigger, Duration timeout) {}

  private record Answer(JobAction action, Duration timeout) {}

  /**
   * The pods of one kind are dealt with together, so that a large job has few events and timers.
   */
  private record Kind(JobEvent event, Answer answer, Object apart) {}

  private Policies(Observation observed, Roster roster, Optional<Instant> lastEviction) {
    this.observed = observed;
    this.roster = roster;
    this.lastEviction = lastEviction;
    Instant later = Instant.MAX;
    for (Instant time :
        roster.standing().stream()
            .filter(member -> member.phase() == Member.Phase.PENDING)
            .map(Member::created)
            .distinct()
            .sorted(Comparator.reverseOrder())
            .toList()) {
      endOfWave.put(
          time, time.plus(TOGETHER).isBefore(later) ? time : endOfWave.getOrDefault(later, time));
      later = time;
    }
  }

  static List<Match> match(Observation observed, Roster roster, Optional<Instant> lastEviction) {
    Policies policies = new Policies(observed, roster, lastEviction);
    observed.members().stream()
        .filter(
            member -> roster.isCurrent(member) && member.version() >= observed.status().version())
        .filter(member -> member.tracked() || !member.terminating())
        .forEach(policies::matchPod);
    Slots succeededBefore = Ledger.of(observed.status()).succeeded();
    observed.spec().tasks().forEach(task -> policies.matchTask(task, succeededBefore));
    policies.matchGroup();
    return List.copyOf(policies.matches.values());
  }

  private void matchPod(Member member) {
    Slot slot = member.slot();
    List<LifecyclePolicy> own = observed.spec().task(slot.task()).orElseThrow().policies();
    Slots slots = Slots.range(slot.task(), slot.index(), slot.index() + 1);
    boolean free =
        isInAftermath(member.changed()) && !member.created().isAfter(lastEviction.orElseThrow());
    Optional<Answer> toFailure =
        member.phase() == Member.Phase.FAILED
            ? answer(JobEvent.POD_FAILED, own, member.exitCode())
            : Optional.empty();
    if (toFailure.isPresent()) {
      raise(JobEvent.POD_FAILED, toFailure.get(), slots, member.changed(), free);
    } else if (member.terminating()) {
      // The kubelet fails a running pod that is deleted, so Volcano's users count on this restart.
      answer(JobEvent.POD_EVICTED, own, 0)
          .or(() ->
              answer(JobEvent.POD_FAILED, own, 0)
                  .filter(answer ->
                      member.phase() == Member.Phase.RUNNING && answer.action().restarts()))
          .ifPresent(answer -> raise(JobEvent.POD_EVICTED, answer, slots, member.changed(), free));
    } else if (member.phase() == Member.Phase.PENDING) {
      Instant since = endOfWave.getOrDefault(member.created(), member.created());
      answer(JobEvent.POD_PENDING, own, 0)
          .ifPresent(answer -> raise(JobEvent.POD_PENDING, answer, slots, since, false));
    }
  }

  private void matchTask(TaskSpec task, Slots succeededBefore) {
    Slots slots = Slots.of(task);
    List<Member> members =
        observed.members().stream().filter(member -> slots.contains(member.slot())).toList();
    if (!slots.isEmpty() && roster.succeeded().containsAll(slots)) {
      Instant last =
          members.stream()
              .map(Member::changed)
              .max(Comparator.naturalOrder())
              .orElse(observed.now());
      answer(JobEvent.TASK_COMPLETED, task.policies(), 0)
          // An end that an abort put off still holds, but an abort must not undo every resume.
          .filter(answer ->
              answer.action() != JobAction.ABORT_JOB || !succeededBefore.containsAll(slots))
          .ifPresent(answer -> raise(JobEvent.TASK_COMPLETED, answer, slots, last, false));
    }
    int restarts =
        members.stream()
            .filter(member -> roster.isCurrent(member) && !member.terminating())
            .mapToInt(Member::restarts)
            .sum();
    if (restarts >= Math.max(1, task.maxRetry())) {
      answer(JobEvent.TASK_FAILED, task.policies(), 0)
          .ifPresent(answer ->
              raise(
                  JobEvent.TASK_FAILED,
                  answer,
                  slots,
                  observed.now(),
                  isInAftermath(observed.now())));
    }
  }

  /**
   * The group's status lags behind its pods, and is Unknown too while a replacement is only being
   * made.
   */
  private void matchGroup() {
    PodGroup group = observed.group();
    if (group != null
        && group.getStatus().phase() == PodGroupStatus.Phase.UNKNOWN
        && observed
            .unschedulable()
            .filter(condition -> !INCOMPLETE.contains(String.valueOf(condition.reason())))
            .isPresent()
        && !roster.standingIn(Member.Phase.RUNNING).isEmpty()
        && roster.standing().stream()
            .anyMatch(member -> member.phase() == Member.Phase.PENDING && !member.bound())) {
      answer(JobEvent.UNKNOWN, List.of(), 0)
          .ifPresent(answer ->
              raise(
                  JobEvent.UNKNOWN,
                  answer,
                  roster.all(),
                  observed.now(),
                  isInAftermath(observed.now())));
    }
  }

  private boolean isInAftermath(Instant time) {
    return lastEviction.filter(eviction -> time.isBefore(eviction.plus(AFTERMATH))).isPresent();
  }

  private Optional<Answer> answer(JobEvent event, List<LifecyclePolicy> ofTask, int exitCode) {
    return Stream.concat(ofTask.stream(), observed.spec().policies().stream())
        .filter(policy -> covers(policy, event, exitCode))
        .findFirst()
        .flatMap(policy ->
            JobAction.parse(policy.action())
                .filter(action -> action != JobAction.RESUME_JOB)
                .flatMap(action ->
                    Optional.ofNullable(timeoutOf(policy))
                        .map(timeout -> new Answer(action, timeout))));
  }

  private void raise(JobEvent event, Answer answer, Slots slots, Instant time, boolean free) {
    Object apart =
        switch (event) {
          case POD_PENDING -> time;
          case POD_FAILED, POD_EVICTED -> event;
          default -> slots;
        };
    matches.merge(
        new Kind(event, answer, apart),
        new Match(new Trigger(time, event, answer.action(), slots, free), answer.timeout()),
        Policies::join);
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
