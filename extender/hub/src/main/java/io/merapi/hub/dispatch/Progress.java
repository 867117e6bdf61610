package io.merapi.hub.dispatch;

import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobPhase;
import io.merapi.api.batch.JobStatus;
import io.merapi.api.hub.HubNames;
import io.merapi.api.hub.Part;
import io.merapi.controllers.base.Times;
import io.merapi.hub.member.Contact;
import io.merapi.hub.workload.Key;
import io.merapi.hub.workload.Workload;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One step in the life of a Dispatch's parts, as a pure function of what is seen of them. */
final class Progress {
  /**
   * Something to tell of.
   *
   * @param culprit a member that should not be sent the workload again at once, or null
   */
  record Setback(Cause cause, String message, @Nullable String culprit) {}

  /** Why parts are taken back. */
  enum Cause {
    LATE,
    RECALLED,
    DELETED,
    BROKEN
  }

  /**
   * All that a step goes by.
   *
   * @param workload null once it is being deleted, or its Dispatch is
   * @param sightings by the name of the part
   * @param recalls why an attempt is taken back, unless it has started
   * @param command the UID of the Command that is next, or empty
   */
  record Scene(
      @Nullable Workload workload,
      List<Part> parts,
      Map<String, Sighting> sightings,
      Map<Integer, String> recalls,
      String command,
      Limits limits,
      Instant now) {}

  private final Scene scene;
  private final List<Part> parts;
  private final List<Setback> setbacks = new ArrayList<>();

  Progress(Scene scene) {
    this.scene = scene;
    parts = new ArrayList<>(scene.parts());
    parts.replaceAll(this::follow);
    Workload workload = scene.workload();
    if (workload == null) {
      withdraw(_ -> true);
      return;
    }
    parts.replaceAll(part -> shrink(part, workload));
    parts.stream().map(Part::attempt).distinct().toList().forEach(this::reviewAttempt);
    releaseSurvivors(workload);
  }

  List<Part> parts() {
    return parts;
  }

  List<Setback> setbacks() {
    return setbacks;
  }

  static boolean isOverdue(Part part, Limits limits, Instant now) {
    return part.awaitsItsStart()
        && !part.queued()
        && !sinceOf(part).plus(limits.start()).isAfter(now);
  }

  static Instant sinceOf(Part part) {
    return Times.parse(part.since()).orElse(Instant.EPOCH);
  }

  private Part follow(Part part) {
    Sighting seen = sightingOf(part);
    if (part.stage() == Part.Stage.WITHDRAWING && !hasOutrunItsWithdrawal(seen)) {
      return seen.isAbsent() || seen.contact() == Contact.LOST
          ? at(part, Part.Stage.WAITING)
          : part;
    }
    if (part.stage() == Part.Stage.WAITING
        || seen.contact() != Contact.CONNECTED
        || part.hasFinished()) {
      return part;
    }
    Job copy = seen.copy();
    if (copy == null
        ? part.stage() == Part.Stage.STARTED || part.stoppedIn() != null
        : copy.isMarkedForDeletion()) {
      if (scene.workload() != null) {
        setbacks.add(
            new Setback(
                Cause.DELETED,
                "%s was deleted in member %s".formatted(part.name(), part.member()),
                null));
      }
      return at(part, copy == null ? Part.Stage.WAITING : Part.Stage.WITHDRAWING);
    }
    Part next = copy == null ? part : noteStop(part, seen.status());
    return next.stage() == Part.Stage.WITHDRAWING
            || (next.stage() != Part.Stage.STARTED && seen.hasStarted())
        ? at(next, Part.Stage.STARTED).inAttempt(part.attempt(), false)
        : next;
  }

  /** The hub may have been down since it decided, and what has run must not run again. */
  private boolean hasOutrunItsWithdrawal(Sighting seen) {
    Workload workload = scene.workload();
    Job copy = seen.copy();
    return workload != null
        && copy != null
        && !copy.isMarkedForDeletion()
        && (seen.status().phase().finished()
            || (workload.key().kind() == Key.Kind.JOB && seen.hasStarted()));
  }

  private Part noteStop(Part part, JobStatus status) {
    JobPhase phase = status.phase();
    if (!phase.finished() && phase != JobPhase.ABORTED) {
      // One that is resumed before it has started gets its whole time again.
      return part.stoppedIn() == null ? part : at(part.stopped(null, ""), part.stage());
    }
    boolean isToResume =
        part.resumedBy().equals(scene.command())
            && !part.resumedBy().equals(status.controlledResources().get(HubNames.LAST_COMMAND));
    return part.stopped(phase, isToResume ? part.resumedBy() : "");
  }

  /** A Job that is scaled down needs no turn. Its charge falls once its copy has followed. */
  private Part shrink(Part part, Workload workload) {
    Job copy = sightingOf(part).copy();
    if (copy == null || workload.key().kind() != Key.Kind.JOB || !workload.canMake(part)) {
      return part;
    }
    Map<String, Integer> wanted = workload.templateOf(part).replicas();
    JobStatus status = copy.getStatus();
    boolean hasFollowed =
        copy.getSpec().tasks().stream()
                .allMatch(task -> Objects.equals(wanted.get(task.name()), task.replicas()))
            && status.terminating() == 0
            && status.running() <= copy.getSpec().replicas();
    return hasFollowed && !Wish.exceeds(wanted, part.replicas()) ? part.resized(wanted) : part;
  }

  private void reviewAttempt(int attempt) {
    Predicate<Part> isOfIt =
        part -> part.attempt() == attempt && part.stage() != Part.Stage.WAITING;
    List<Part> own = parts.stream().filter(isOfIt).toList();
    int before = setbacks.size();
    own.forEach(part -> setbackOf(part).ifPresent(setbacks::add));
    List<Part> held = own.stream().filter(part -> part.stage() == Part.Stage.HELD).toList();
    if (setbacks.size() > before) {
      withdraw(isOfIt.and(part -> !part.hasFinished()));
    } else if (!held.isEmpty() && held.size() < own.size()) {
      withdraw(isOfIt);
    } else if (held.stream().allMatch(part -> part.awaitsItsStart() && sightingOf(part).isHeld())) {
      parts.replaceAll(
          part -> held.contains(part) ? at(part, Part.Stage.SENT).inAttempt(attempt, false) : part);
    }
  }

  /** A copy in a member that is silent may be running, unless it is held. */
  private Optional<Setback> setbackOf(Part part) {
    Sighting seen = sightingOf(part);
    boolean isHeld = part.stage() == Part.Stage.HELD;
    boolean hasNotStarted =
        part.awaitsItsStart()
            && (isHeld
                || (seen.contact() == Contact.CONNECTED && seen.status().phase().isActive()));
    String recall = scene.recalls().get(part.attempt());
    if (recall != null
        && part.stage() != Part.Stage.WITHDRAWING
        && (hasNotStarted || seen.contact() == Contact.LOST)) {
      return Optional.of(new Setback(Cause.RECALLED, recall, null));
    }
    if (isHeld && (seen.contact() == Contact.LOST || part.stoppedIn() != null)) {
      return Optional.of(
          new Setback(
              Cause.LATE,
              "%s cannot start in member %s".formatted(part.name(), part.member()),
              part.member()));
    }
    return hasNotStarted
            && !(isHeld && seen.isHeld())
            && isOverdue(part, scene.limits(), scene.now())
        ? Optional.of(
            new Setback(
                Cause.LATE,
                "%s did not start in member %s within %s%s"
                    .formatted(
                        part.name(),
                        part.member(),
                        Times.format(scene.limits().start()),
                        seen.trouble().map(words -> ": " + words).orElse("")),
                part.member()))
        : Optional.empty();
  }

  /**
   * As with a gang in one cluster: repair comes first, and if that takes too long the rest goes.
   */
  private void releaseSurvivors(Workload workload) {
    Predicate<Part> isOpen =
        part -> Wish.isOpen(part, each -> sightingOf(each).contact() == Contact.LOST);
    Predicate<Part> survives =
        part ->
            part.stage() == Part.Stage.STARTED
                && part.countsAgainstItsQueue()
                && !isOpen.test(part);
    List<Part> open = parts.stream().filter(isOpen).toList();
    if (open.isEmpty()
        || parts.stream().noneMatch(survives)
        || parts.stream().anyMatch(part -> part.awaitsItsStart() && !isOpen.test(part))) {
      return;
    }
    Instant brokenAt =
        open.stream()
            .map(part -> Objects.requireNonNullElse(sightingOf(part).lostSince(), sinceOf(part)))
            .max(Comparator.naturalOrder())
            .orElseThrow();
    boolean isBeyondRepair =
        parts.size() - open.size() < workload.minimumOf(parts.size())
            && parts.stream().noneMatch(Part::hasFinished)
            && !brokenAt.plus(scene.limits().member()).isAfter(scene.now());
    if (isBeyondRepair || workload.anchorAmong(parts).filter(open::contains).isPresent()) {
      String why =
          isBeyondRepair
              ? "too few of its parts run, and no member has taken the rest"
              : "its rendezvous address must change";
      setbacks.add(new Setback(Cause.BROKEN, "all its parts start again, as " + why, null));
      withdraw(survives);
    }
  }

  private void withdraw(Predicate<Part> chosen) {
    parts.replaceAll(part -> {
      if (!chosen.test(part)
          || part.stage() == Part.Stage.WAITING
          || part.stage() == Part.Stage.WITHDRAWING) {
        return part;
      }
      Sighting seen = sightingOf(part);
      boolean cannotRun =
          seen.contact() == Contact.LOST
              || (seen.contact() == Contact.SILENT
                  && (part.stage() == Part.Stage.HELD || part.hasFinished()));
      return at(part, cannotRun ? Part.Stage.WAITING : Part.Stage.WITHDRAWING);
    });
  }

  private Part at(Part part, Part.Stage stage) {
    return part.at(stage, scene.now());
  }

  private Sighting sightingOf(Part part) {
    return scene.sightings().getOrDefault(part.name(), Sighting.NOWHERE);
  }
}
