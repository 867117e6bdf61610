package io.merapi.hub.dispatch;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobAction;
import io.merapi.api.batch.JobEvent;
import io.merapi.api.batch.JobPhase;
import io.merapi.api.batch.JobStatus;
import io.merapi.api.bus.Command;
import io.merapi.api.hub.HubNames;
import io.merapi.api.hub.Part;
import io.merapi.controllers.base.Facilities;
import io.merapi.hub.member.Contact;
import io.merapi.hub.member.Copies;
import io.merapi.hub.member.Members;
import io.merapi.hub.workload.Key;
import io.merapi.kube.Failures;
import io.merapi.kube.Requests;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Serves a Job's Commands: in its member if it has one, and otherwise at the hub. One is deleted
 * only when the copy's status shows it as served, so none is lost, repeated or overtaken.
 */
record Orders(Facilities facilities, Members members, Reporter reporter) {
  private static final String REFUSED = "CommandRefused";

  /** Whether the Command would do anything to a part that has not finished. */
  static boolean changes(Command command, Part part) {
    JobPhase phase = Objects.requireNonNullElse(part.stoppedIn(), JobPhase.RUNNING);
    return JobAction.parse(command.getAction()).isPresent()
        && JobAction.refusalOf(command.getAction(), phase) == null;
  }

  /** Returns whether it has written the Job's status. */
  boolean serve(Job job, Command command, @Nullable Part part, Sighting seen) {
    if (command
        .identity()
        .equals(job.getStatus().controlledResources().get(HubNames.LAST_COMMAND))) {
      discard(command);
    } else if (part == null || part.stage() == Part.Stage.WAITING || part.hasFinished()) {
      return serveHere(
          job,
          command,
          part == null || part.stoppedIn() == null ? job.getStatus().phase() : part.stoppedIn());
    } else if (seen.contact() == Contact.LOST && !changes(command, part)) {
      return serveHere(
          job, command, Objects.requireNonNullElse(part.stoppedIn(), JobPhase.RUNNING));
    } else if (seen.copy() != null && part.stage() != Part.Stage.WITHDRAWING) {
      serveThere(job, command, part, seen.copy());
    }
    return false;
  }

  private boolean serveHere(Job job, Command command, JobPhase phase) {
    if (isRefused(job, command, phase)) {
      return false;
    }
    JobPhase next =
        switch (JobAction.parse(command.getAction()).orElse(JobAction.RESTART_JOB)) {
          case ABORT_JOB -> JobPhase.ABORTED;
          case TERMINATE_JOB -> JobPhase.TERMINATED;
          case COMPLETE_JOB -> JobPhase.COMPLETED;
          case RESUME_JOB -> JobPhase.PENDING;
          default -> null;
        };
    if (next != null) {
      JobStatus old = job.getStatus();
      JobStatus status =
          JobStatuses.explained(
              JobStatuses.enter(old, next, facilities.clock().instant()),
              JobEvent.COMMAND_ISSUED.toString(),
              subjectOf(command));
      reporter.write(job, old, JobStatuses.marked(status, Key.of(job), "", command.identity()));
    }
    tellServed(job, command, "at the hub, as the job is in no member");
    discard(command);
    return next != null;
  }

  private void serveThere(Job job, Command command, Part part, Job copy) {
    String uid = command.getMetadata().getUid();
    JobPhase phase = copy.getStatus().phase();
    if (uid.equals(copy.getStatus().controlledResources().get(HubNames.LAST_COMMAND))) {
      if (discard(command)) {
        tellServed(job, command, "in member " + part.member());
      }
      return;
    }
    boolean awaitsItsTurn =
        JobAction.RESUME_JOB.toString().equals(command.getAction())
            && !uid.equals(part.resumedBy());
    if (!isRefused(job, command, phase) && !awaitsItsTurn) {
      members.copiesIn(part.member()).ifPresent(copies -> forward(copies, command, copy));
    }
  }

  private static void forward(Copies copies, Command command, Job copy) {
    Command repeat = new Command();
    repeat.getMetadata().setNamespace(copy.getMetadata().getNamespace());
    repeat.getMetadata().setName("hub-" + command.getMetadata().getUid());
    repeat
        .getMetadata()
        .setAnnotations(Map.of(HubNames.FORWARDED_FROM, command.getMetadata().getUid()));
    repeat.setAction(command.getAction());
    repeat.setReason(command.getReason());
    repeat.setMessage(command.getMessage());
    repeat.setTarget(
        new Command.Target(
            copy.getApiVersion(),
            copy.getKind(),
            copy.getMetadata().getName(),
            copy.getMetadata().getUid(),
            null,
            null));
    try {
      Requests.create(copies.client(), repeat);
    } catch (KubernetesClientException failure) {
      if (!Failures.isConflict(failure)) {
        throw failure;
      }
    }
  }

  private boolean isRefused(Job job, Command command, JobPhase phase) {
    String refusal = JobAction.refusalOf(command.getAction(), phase);
    if (refusal != null && discard(command)) {
      facilities.events().warning(job, REFUSED, subjectOf(command) + " was refused: " + refusal);
    }
    return refusal != null;
  }

  private void tellServed(Job job, Command command, String where) {
    facilities
        .events()
        .normal(
            job, JobEvent.COMMAND_ISSUED.toString(), subjectOf(command) + " was served " + where);
  }

  /** Returns whether it was still there. */
  private boolean discard(Command command) {
    return !facilities.client().resource(command).lockResourceVersion().delete().isEmpty();
  }

  private static String subjectOf(Command command) {
    return "Command %s (%s)"
        .formatted(
            command.getMetadata().getName(),
            Objects.requireNonNullElse(command.getAction(), "no action"));
  }
}
