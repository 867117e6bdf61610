package io.merapi.controllers.job;

import static java.util.Objects.requireNonNull;

import io.merapi.api.batch.JobPhase;
import io.merapi.api.batch.JobStatus;
import io.merapi.api.bus.Command;
import io.merapi.controllers.base.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The next status of a job, while one step works it out. It starts by taking note of the pods. */
final class Draft {
  private final Observation observed;
  private final List<Note> events = new ArrayList<>();
  private final Optional<Instant> lastEviction;
  private JobPhase phase;
  private @Nullable String reason;
  private @Nullable String message;
  private int version;
  private int retryCount;
  private Slots succeeded;
  private Slots doomed;
  private List<Trigger> timers;
  private String retiredGroup;
  private String lastCommand;
  private Roster roster;
  private @Nullable Instant wake;

  Draft(Observation observed) {
    this.observed = observed;
    JobStatus status = observed.status();
    Ledger ledger = Ledger.of(status);
    phase = status.phase();
    reason = status.state().reason();
    message = status.state().message();
    version = status.version();
    retryCount = status.retryCount();
    timers = ledger.timers();
    lastCommand = ledger.lastCommand();
    lastEviction =
        Stream.concat(
                ledger.lastEviction().stream(),
                observed.members().stream().filter(Member::evictedByUs).map(Member::changed))
            .max(Comparator.naturalOrder());
    retiredGroup = ledger.retiredGroup().equals(groupUid()) ? ledger.retiredGroup() : "";
    doomed =
        ledger
            .doomed()
            .plus(leftByVolcano(Member::outOfSync))
            .within(Roster.slotsOf(observed.members().stream()).plus(observed.expected()));
    Slots successes =
        Roster.slotsOf(
            observed.members().stream().filter(member -> member.phase() == Member.Phase.SUCCEEDED));
    // Volcano keeps our ledger and does not heed it, so it may have started such a pod again.
    succeeded =
        ledger
            .succeeded()
            .minus(leftByVolcano(Member::isUnfinishedStranger))
            .plus(successes.minus(doomed));
    if (observed.faults().isEmpty()) {
      succeeded = succeeded.within(Slots.of(observed.spec()));
    }
    roster = new Roster(observed, succeeded, doomed);
  }

  JobPhase phase() {
    return phase;
  }

  boolean isActive() {
    return phase.isActive();
  }

  boolean isOutOfRetries() {
    return phase == JobPhase.RESTARTING && retryCount >= observed.spec().maxRetry();
  }

  Optional<String> message() {
    return Optional.ofNullable(message);
  }

  Roster roster() {
    return roster;
  }

  Ledger ledger() {
    return new Ledger(succeeded, doomed, timers, retiredGroup, lastCommand, lastEviction);
  }

  List<Note> events() {
    return List.copyOf(events);
  }

  Optional<Instant> wake() {
    return Optional.ofNullable(wake);
  }

  /** Keeps the reason. */
  void enter(JobPhase next) {
    boolean wasActive = isActive();
    phase = next;
    if (wasActive && !isActive()) {
      version++;
      timers = List.of();
    }
  }

  void enter(JobPhase next, @Nullable Note why) {
    enter(next);
    explain(why);
  }

  void explain(@Nullable Note why) {
    reason = why == null ? null : why.reason();
    message = why == null ? null : why.message();
  }

  void tell(Note event) {
    events.add(event);
  }

  void spendRetry() {
    retryCount++;
  }

  void raiseVersion() {
    version++;
  }

  /** Their pods go, and their work is to be done anew. */
  void doom(Slots slots) {
    succeeded = succeeded.minus(slots);
    doomed = doomed.plus(slots.within(roster.occupied()));
    timers = Timers.without(timers, slots);
    roster = new Roster(observed, succeeded, doomed);
  }

  void retireGroup() {
    retiredGroup = groupUid();
  }

  void setTimers(List<Trigger> waiting) {
    timers = waiting;
  }

  void noteServed(Command command) {
    lastCommand = command.identity();
  }

  void wakeAt(Instant time) {
    wake = wake == null || time.isBefore(wake) ? time : wake;
  }

  JobStatus toStatus() {
    JobStatus before = observed.status();
    boolean entered = phase != before.state().phase();
    String since = entered ? Times.format(observed.now()) : before.state().lastTransitionTime();
    Counts counts = Counts.isFinal(before) ? Counts.of(before) : Counts.of(observed, roster);
    Map<String, String> entries =
        Counts.isFinal(before)
            ? ledgerOfFinished()
            : ledger().writtenInto(before.controlledResources());
    return new JobStatus(
        new JobStatus.State(phase, reason, message, since),
        phase.finished() && !entered ? before.minAvailable() : observed.spec().minAvailable(),
        counts.pending(),
        counts.running(),
        counts.succeeded(),
        counts.failed(),
        counts.terminating(),
        counts.unknown(),
        counts.byTask(),
        version,
        retryCount,
        entered && (phase.finished() || phase == JobPhase.RESTARTING)
            ? age()
            : before.runningDuration(),
        Claims.recordedIn(entries, observed),
        entered
            ? conditionsWith(new JobStatus.Condition(phase.toString(), since))
            : before.conditions());
  }

  /** The slots of such pods, in a job that goes on. */
  private Slots leftByVolcano(Predicate<Member> sign) {
    return isActive() ? Roster.slotsOf(observed.members().stream().filter(sign)) : Slots.NONE;
  }

  /** A job that Volcano finished has no ledger, and is not worth a write to give it one. */
  private Map<String, String> ledgerOfFinished() {
    Ledger old = Ledger.of(observed.status());
    return new Ledger(old.succeeded(), doomed, timers, retiredGroup, lastCommand, lastEviction)
        .writtenInto(observed.status().controlledResources());
  }

  private List<JobStatus.Condition> conditionsWith(JobStatus.Condition latest) {
    return Stream.concat(
            observed.status().conditions().stream()
                .filter(condition -> !latest.status().equals(condition.status())),
            Stream.of(latest))
        .toList();
  }

  private String age() {
    Instant created =
        Times.parse(observed.job().getMetadata().getCreationTimestamp()).orElse(observed.now());
    return Times.format(Duration.between(created, observed.now()));
  }

  private String groupUid() {
    return observed.ownsGroup() ? requireNonNull(observed.group()).getMetadata().getUid() : "";
  }
}
