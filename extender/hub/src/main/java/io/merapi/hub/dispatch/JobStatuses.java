package io.merapi.hub.dispatch;

import io.merapi.api.batch.JobPhase;
import io.merapi.api.batch.JobStatus;
import io.merapi.api.hub.HubNames;
import io.merapi.api.hub.Part;
import io.merapi.controllers.base.Times;
import io.merapi.hub.member.Contact;
import io.merapi.hub.workload.Key;
import io.merapi.hub.workload.Note;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a hub shows of one part. */
final class JobStatuses {
  private JobStatuses() {}

  /**
   * Its copy's status while that can be seen, and else the last that was.
   *
   * @param old what has been shown so far
   * @param note what the hub has to say, which goes before the member's own reason
   */
  static JobStatus of(JobStatus old, Part part, Sighting seen, @Nullable Note note, Instant now) {
    boolean isInAMember =
        part.stage() != Part.Stage.WAITING && part.stage() != Part.Stage.WITHDRAWING;
    if (old.phase().finished()) {
      return isInAMember && seen.status().phase().finished() ? seen.status() : old;
    }
    JobStatus status;
    if (isInAMember && seen.status().state().phase() != null) {
      status = seen.status();
    } else if (isInAMember && part.stoppedIn() != null) {
      status = enter(old, part.stoppedIn(), now);
    } else if (isInAMember && seen.contact() != Contact.CONNECTED && old.state().phase() != null) {
      status = old;
    } else {
      status = enter(old, atRest(old.phase()), now);
    }
    return note == null || status.phase().finished()
        ? status
        : explained(status, note.reason(), note.message());
  }

  /** Before anything has been shown. */
  static JobStatus first(int minimum) {
    return new JobStatus(
        JobStatus.EMPTY.state(),
        minimum,
        0,
        0,
        0,
        0,
        0,
        0,
        Map.of(),
        0,
        0,
        null,
        Map.of(),
        List.of());
  }

  /** With no pods. */
  static JobStatus enter(JobStatus old, JobPhase phase, Instant now) {
    boolean isNew = old.state().phase() != phase;
    boolean keepsItsReason = !isNew && phase != JobPhase.PENDING;
    String since = isNew ? Times.format(now) : old.state().lastTransitionTime();
    return new JobStatus(
        keepsItsReason ? old.state() : new JobStatus.State(phase, null, null, since),
        old.minAvailable(),
        0,
        0,
        0,
        0,
        0,
        0,
        Map.of(),
        old.version(),
        old.retryCount(),
        old.runningDuration(),
        old.controlledResources(),
        isNew
            ? Stream.concat(
                    old.conditions().stream()
                        .filter(condition -> !phase.toString().equals(condition.status())),
                    Stream.of(new JobStatus.Condition(phase.toString(), since)))
                .toList()
            : old.conditions());
  }

  static JobStatus explained(JobStatus status, String reason, String message) {
    JobStatus.State state = status.state();
    return rebuilt(
        status,
        new JobStatus.State(state.phase(), reason, message, state.lastTransitionTime()),
        status.controlledResources());
  }

  /** In place of what the member's controller remembers. */
  static JobStatus marked(JobStatus status, Key key, String member, @Nullable String lastCommand) {
    Map<String, String> entries = new TreeMap<>(Map.of(HubNames.DISPATCH, key.fullName()));
    entries.compute(HubNames.MEMBER, (_, _) -> member.isEmpty() ? null : member);
    entries.compute(HubNames.LAST_COMMAND, (_, _) -> lastCommand);
    return rebuilt(status, status.state(), entries);
  }

  /** Where a phase leads once there is no copy. */
  private static JobPhase atRest(JobPhase phase) {
    return switch (phase) {
      case PENDING, RUNNING, RESTARTING -> JobPhase.PENDING;
      case ABORTING -> JobPhase.ABORTED;
      case TERMINATING -> JobPhase.TERMINATED;
      case COMPLETING -> JobPhase.COMPLETED;
      case ABORTED, TERMINATED, COMPLETED, FAILED -> phase;
    };
  }

  static JobStatus rebuilt(JobStatus status, JobStatus.State state, Map<String, String> entries) {
    return new JobStatus(
        state,
        status.minAvailable(),
        status.pending(),
        status.running(),
        status.succeeded(),
        status.failed(),
        status.terminating(),
        status.unknown(),
        status.taskStatusCount(),
        status.version(),
        status.retryCount(),
        status.runningDuration(),
        entries,
        status.conditions());
  }
}
