package io.merapi.controllers.job;

import static java.util.Objects.requireNonNullElse;

import io.merapi.api.Fault;
import io.merapi.api.Metadata;
import io.merapi.api.batch.JobNames;
import io.merapi.api.batch.JobPhase;
import io.merapi.api.batch.JobSpec;
import io.merapi.api.batch.JobStatus;
import io.merapi.api.bus.Command;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.controllers.base.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A job's life, as a pure function. One step enters at most one phase, so that each can be seen.
 */
final class Lifecycle {
  /** A new job waits this long for its gang before it says so, since most never need to. */
  private static final Duration BRIEF_WAIT = Duration.ofSeconds(2);

  private final Observation observed;
  private final JobSpec spec;
  private final Draft draft;

  private Lifecycle(Observation observed) {
    this.observed = observed;
    spec = observed.spec();
    draft = new Draft(observed);
  }

  static Step step(Observation observed) {
    return new Lifecycle(observed).step();
  }

  private Step step() {
    JobPhase before = draft.phase();
    Actions actions = new Actions(observed, draft);
    Command command = observed.command();
    if (command != null && !command.identity().equals(draft.ledger().lastCommand())) {
      actions.obey(command);
    }
    if (draft.phase() == JobPhase.RUNNING && hasEnoughSuccesses()) {
      draft.enter(JobPhase.COMPLETED, null);
    }
    if (draft.isActive()) {
      Timers.advance(observed, draft).forEach(actions::fire);
    }
    if (draft.phase() == before && observed.status().state().phase() != null) {
      advance();
    }
    if (draft.phase() == JobPhase.PENDING || draft.phase() == JobPhase.RUNNING) {
      explainWait();
    }
    JobStatus status = draft.toStatus();
    Effects effects = new Effects(observed, draft, status);
    List<Effect> clearing = effects.clearing();
    return new Step(status, draft.events(), clearing, effects.building(), draft.wake());
  }

  /** The changes of phase that need no action. */
  private void advance() {
    switch (draft.phase()) {
      case PENDING, RUNNING -> hopelessness().ifPresentOrElse(this::fail, this::followPods);
      case RESTARTING -> endRestart();
      case ABORTING -> onceStopped(JobPhase.ABORTED);
      case TERMINATING -> onceStopped(JobPhase.TERMINATED);
      case COMPLETING -> onceStopped(JobPhase.COMPLETED);
      case ABORTED, TERMINATED, COMPLETED, FAILED -> {}
    }
  }

  private void followPods() {
    Counts counts = Counts.of(observed, draft.roster());
    int ended = counts.succeeded() + counts.failed();
    if (draft.phase() == JobPhase.PENDING) {
      if (observed.faults().isEmpty() && ended + counts.running() >= spec.minAvailable()) {
        draft.enter(JobPhase.RUNNING);
      }
    } else if (ended + counts.running() + counts.unknown() < spec.minAvailable()) {
      draft.enter(JobPhase.PENDING);
    } else if (ended > 0 && ended + stranded().size() >= spec.replicas()) {
      Optional<Note> shortfall = shortfall();
      if (shortfall.isEmpty()) {
        draft.enter(JobPhase.COMPLETED, null);
      } else if (draft.ledger().timers().isEmpty()) {
        // Otherwise a policy may yet restart what has failed.
        fail(shortfall.get());
      }
    }
  }

  private void endRestart() {
    if (draft.isOutOfRetries()) {
      fail(
          Note.warning(
              "RetriesExhausted",
              "maxRetry is %d, and the last retry was for %s"
                  .formatted(spec.maxRetry(), draft.message().orElse("a restart"))));
    } else if (spec.replicas() - draft.roster().blocked().size() >= spec.minAvailable()) {
      draft.enter(JobPhase.PENDING);
    }
  }

  private void onceStopped(JobPhase next) {
    if (Counts.of(observed, draft.roster()).live() == 0 && observed.expected().isEmpty()) {
      draft.enter(next);
    }
  }

  private void fail(Note why) {
    draft.enter(JobPhase.FAILED, why);
    draft.tell(why);
  }

  private boolean hasEnoughSuccesses() {
    return spec.minSuccess() != null && draft.roster().succeeded().size() >= spec.minSuccess();
  }

  /** Why a job whose pods have all ended has failed. */
  private Optional<Note> shortfall() {
    Slots succeeded = draft.roster().succeeded();
    int needed = Math.max(spec.minAvailable(), requireNonNullElse(spec.minSuccess(), 0));
    Optional<String> ofTask =
        spec.tasks().stream()
            .filter(task ->
                spec.minAvailable() >= spec.sumOfTaskMinimums()
                    && succeeded.countIn(task) < task.minimum())
            .map(task ->
                "%d pods of task %s succeeded, and it needs %d"
                    .formatted(succeeded.countIn(task), task.name(), task.minimum()))
            .findFirst();
    return ofTask
        .or(() ->
            succeeded.size() < needed
                ? Optional.of(
                    "%d pods succeeded, and the job needs %d".formatted(succeeded.size(), needed))
                : Optional.empty())
        .map(message -> Note.warning("TooFewSuccesses", message));
  }

  /** Why a job that has not ended can come to no good. */
  private Optional<Note> hopelessness() {
    Roster roster = draft.roster();
    Optional<Note> crashLoop =
        Metadata.annotation(observed.job(), JobNames.MAX_CONTAINER_RESTARTS)
            .filter(text -> text.matches("0*[1-9]\\d{0,8}"))
            .map(Integer::valueOf)
            .flatMap(limit ->
                roster.standing().stream().filter(member -> member.restarts() >= limit).findFirst())
            .map(member ->
                Note.warning(
                    "TooManyRestarts",
                    "the containers of pod %s have restarted %d times, which %s does not allow"
                        .formatted(
                            member.slot().podName(observed.job()),
                            member.restarts(),
                            JobNames.MAX_CONTAINER_RESTARTS)));
    return crashLoop.or(this::failedDependency);
  }

  /** Stranded pods that the job can do without do not end it. */
  private Optional<Note> failedDependency() {
    Slots stranded = stranded();
    return spec.tasks().stream()
        .filter(task -> stranded.countIn(task) > 0)
        .filter(task ->
            spec.replicas() - stranded.size() < spec.minAvailable()
                || (spec.minAvailable() >= spec.sumOfTaskMinimums()
                    && task.replicas() - stranded.countIn(task) < task.minimum()))
        .map(task ->
            Note.warning(
                "DependencyFailed",
                "task %s can never start, as too many of the pods that it depends on have failed"
                    .formatted(task.name())))
        .findFirst();
  }

  private Slots stranded() {
    return observed.faults().isEmpty() && draft.ledger().timers().isEmpty()
        ? draft.roster().stranded()
        : Slots.NONE;
  }

  private void explainWait() {
    Note obstacle = obstacle().orElse(null);
    draft.explain(obstacle);
    if (obstacle != null && !obstacle.reason().equals(observed.status().state().reason())) {
      draft.tell(obstacle);
    }
  }

  private Optional<Note> obstacle() {
    if (!observed.faults().isEmpty()) {
      return Optional.of(
          Note.warning(
              "InvalidSpec",
              observed.faults().stream().map(Fault::toString).collect(Collectors.joining("; "))));
    }
    return Claims.awaited(observed).stream()
        .findFirst()
        .map(name ->
            Note.warning(Claims.ERROR, "PersistentVolumeClaim %s does not exist".formatted(name)))
        .or(() -> Optional.ofNullable(observed.setback()))
        .or(this::unplaced);
  }

  private Optional<Note> unplaced() {
    PodGroup group = observed.group();
    if (group == null
        || draft.phase() != JobPhase.PENDING
        || observed.status().state().phase() != JobPhase.PENDING) {
      return Optional.empty();
    }
    Optional<Note> note =
        observed
            .unschedulable()
            .map(condition ->
                Note.warning(
                    Note.GROUP_PENDING,
                    "PodGroup %s:%s unschedulable, reason: %s"
                        .formatted(
                            group.getMetadata().getNamespace(),
                            group.getMetadata().getName(),
                            condition.message())));
    Instant worthTelling =
        Times.parse(observed.status().state().lastTransitionTime())
            .orElse(Instant.EPOCH)
            .plus(BRIEF_WAIT);
    if (note.isPresent() && worthTelling.isAfter(observed.now())) {
      draft.wakeAt(worthTelling);
      return Optional.empty();
    }
    return note;
  }
}
