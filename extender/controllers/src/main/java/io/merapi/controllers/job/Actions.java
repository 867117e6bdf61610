package io.merapi.controllers.job;

import static java.util.Objects.requireNonNullElse;

import io.merapi.api.batch.JobAction;
import io.merapi.api.batch.JobEvent;
import io.merapi.api.batch.JobPhase;
import io.merapi.api.batch.TaskSpec;
import io.merapi.api.bus.Command;
import io.merapi.api.numa.IdSet;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What each action of a policy or a Command does to a job's status. */
final class Actions {
  static final String EXECUTE = "ExecuteAction";
  static final String COMMAND_REFUSED = "CommandRefused";

  private final Observation observed;
  private final Draft draft;
  private Slots restarted = Slots.NONE;

  Actions(Observation observed, Draft draft) {
    this.observed = observed;
    this.draft = draft;
  }

  void obey(Command command) {
    draft.noteServed(command);
    String subject =
        "Command %s (%s)"
            .formatted(
                command.getMetadata().getName(),
                requireNonNullElse(command.getAction(), "no action"));
    String cause =
        Stream.of(subject, command.getReason(), command.getMessage())
            .filter(text -> text != null && !text.isBlank())
            .collect(Collectors.joining(": "));
    JobAction action = JobAction.parse(command.getAction()).orElse(null);
    String refusal = JobAction.refusalOf(command.getAction(), draft.phase());
    if (refusal != null) {
      draft.tell(Note.warning(COMMAND_REFUSED, subject + " was refused: " + refusal));
      return;
    }
    draft.tell(Note.normal(JobEvent.COMMAND_ISSUED.toString(), cause));
    if (action != null) {
      perform(
          action,
          draft.roster().all(),
          false,
          Note.normal(JobEvent.COMMAND_ISSUED.toString(), cause));
    }
  }

  /** An earlier action of the same step may have left it nothing to do. */
  void fire(Trigger trigger) {
    if (draft.isActive() && !draft.isOutOfRetries() && !restarted.containsAll(trigger.slots())) {
      perform(
          trigger.action(),
          trigger.slots(),
          trigger.free(),
          Note.normal(trigger.event().toString(), trigger.cause(observed.job())));
    }
  }

  private void perform(JobAction action, Slots slots, boolean free, Note why) {
    draft.tell(
        Note.normal(
            EXECUTE, "Start to execute action %s, for %s".formatted(action, why.message())));
    Roster roster = draft.roster();
    switch (action) {
      case ABORT_JOB -> draft.enter(JobPhase.ABORTING, why);
      case TERMINATE_JOB -> draft.enter(JobPhase.TERMINATING, why);
      case COMPLETE_JOB -> draft.enter(JobPhase.COMPLETING, why);
      case RESUME_JOB -> restart(roster.all().minus(roster.succeeded()), false, why);
      case RESTART_POD -> restart(slots, free, why);
      case RESTART_PARTITION -> restart(partitionsOf(slots), free, why);
      case RESTART_TASK -> restart(widen(slots, (task, _) -> Slots.of(task)), free, why);
      case RESTART_JOB -> {
        restart(roster.all(), free, why);
        draft.raiseVersion();
        // An evicted job keeps its place in its queue.
        if (!free) {
          draft.retireGroup();
        }
      }
    }
  }

  /** One mishap often shows in many pods, so what comes up during a restart is part of it. */
  private void restart(Slots slots, boolean free, Note why) {
    if (draft.phase() != JobPhase.RESTARTING) {
      draft.enter(JobPhase.RESTARTING, why);
      if (!free) {
        draft.spendRetry();
      }
    }
    // The last attempt's pods stay, for their logs.
    if (!draft.isOutOfRetries()) {
      draft.doom(slots);
      restarted = restarted.plus(slots);
    }
  }

  private Slots partitionsOf(Slots slots) {
    return widen(
        slots,
        (task, indexes) -> {
          if (task.partitionPolicy() == null) {
            return Slots.of(task);
          }
          int size = Math.max(1, task.partitionPolicy().partitionSize());
          Set<Integer> hit =
              indexes.stream().mapToObj(index -> index / size).collect(Collectors.toSet());
          return Slots.of(
              Slots.of(task).stream().filter(slot -> hit.contains(slot.index() / size)));
        });
  }

  private Slots widen(Slots slots, BiFunction<TaskSpec, IdSet, Slots> widening) {
    return slots.byTask().entrySet().stream()
        .flatMap(entry ->
            observed
                .spec()
                .task(entry.getKey())
                .map(task -> widening.apply(task, entry.getValue()))
                .stream())
        .reduce(Slots.NONE, Slots::plus);
  }
}
