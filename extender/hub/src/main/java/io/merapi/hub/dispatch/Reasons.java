package io.merapi.hub.dispatch;

import io.merapi.api.hub.Part;
import io.merapi.controllers.base.Times;
import io.merapi.engine.protocol.Reason;
import io.merapi.hub.data.DataSources;
import io.merapi.hub.line.Line;
import io.merapi.hub.member.Contact;
import io.merapi.hub.member.Member;
import io.merapi.hub.member.Members;
import io.merapi.hub.workload.Note;
import io.merapi.hub.workload.Workload;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts into words why a unit waits at the hub. */
record Reasons(Line line, Members members, DataSources data) {
  private static final String LOCAL =
      "it was started by this cluster's own controller, so the hub leaves it alone: create it again to have it sent to a member";

  /** Null if the hub has nothing to add to what the members show. Call with the unit's lock. */
  @Nullable Note of(Unit unit) {
    Workload workload = unit.workload;
    if (workload == null) {
      return null;
    } else if (!workload.faults().isEmpty()) {
      return new Note(Note.INVALID, workload.faultsInWords());
    } else if (Units.isLocal(unit)) {
      return new Note(Note.INVALID, LOCAL);
    }
    String absence = absenceOf(unit.storedParts()).or(() -> riddleOf(unit)).orElse(null);
    String wait = waitOf(unit, workload);
    if (absence != null) {
      return new Note(Note.MEMBER_SILENT, wait == null ? absence : absence + "; " + wait);
    }
    return wait == null ? null : new Note(Note.WAITING, wait);
  }

  private Optional<String> absenceOf(List<Part> parts) {
    String words =
        parts.stream()
            .filter(part -> part.stage() != Part.Stage.WAITING && !part.hasFinished())
            .map(Part::member)
            .distinct()
            .filter(member -> members.find(member).filter(Member::isReady).isEmpty())
            .map(members::describe)
            .collect(Collectors.joining(", and "));
    return words.isEmpty()
        ? Optional.empty()
        : Optional.of(words + ", so what runs there is not known");
  }

  private Optional<String> riddleOf(Unit unit) {
    return unit.storedParts().stream()
        .filter(part -> new Lookout(members).isUnaccountedFor(unit.key.namespace(), part))
        .findFirst()
        .map(part ->
            "member %s lacks %s, which starts again within %s unless the member's kubeconfig is for the wrong cluster and is put right"
                .formatted(part.member(), part.name(), Times.format(members.settings().timeout())));
  }

  private @Nullable String waitOf(Unit unit, Workload workload) {
    List<Part> parts = unit.storedParts();
    Optional<Part> leaving =
        parts.stream()
            .filter(part ->
                part.stage() == Part.Stage.WITHDRAWING
                    || (unit.owner() == null && part.stage() != Part.Stage.WAITING))
            .findFirst();
    if (leaving.isPresent()) {
      return "%s is being removed from member %s"
          .formatted(leaving.get().name(), leaving.get().member());
    }
    if (unit.wish == null || unit.grant != null) {
      boolean lacksAMember =
          parts.isEmpty()
              || parts.stream()
                  .anyMatch(part ->
                      Wish.isOpen(
                          part, each -> members.contactWith(each.member()) == Contact.LOST));
      return lacksAMember && workload.isActive() ? data.of(unit.key).obstacle() : null;
    }
    String lack = lackOf(unit, workload);
    return lack != null && unit.wish instanceof Wish.Amend(Part part)
        ? (part.stoppedIn() == null ? "its new replicas wait: " : "it waits to be resumed: ") + lack
        : lack;
  }

  private @Nullable String lackOf(Unit unit, Workload workload) {
    String remark =
        workload.isElastic() ? " (the hub counts all its replicas, and not its minimum)" : "";
    Reason reason = unit.bar == Unit.Bar.NONE ? line.reasonOf(unit.key).orElse(null) : null;
    if (reason != null && reason.cause() != Reason.Cause.NO_ROOM) {
      return reason.message() + remark;
    } else if (unit.refusal != null) {
      return unit.refusal.message();
    }
    return reason != null && (unit.askedAt != null || unit.wish instanceof Wish.Amend)
        ? "the members' room is charged to other jobs, or kept for one that is ahead" + remark
        : null;
  }
}
