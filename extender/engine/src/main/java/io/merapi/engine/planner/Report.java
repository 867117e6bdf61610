package io.merapi.engine.planner;

import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.protocol.Booking;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.time.Alarm;
import io.merapi.engine.time.Timing;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What one gang and its pods have been told. Each word costs the API server a write, so a reason is
 * given only once it has settled, and a reason that changes only in its figures less and less
 * often.
 */
final class Report {
  private static final long FIRST_PAUSE = 1_000;
  private static final long LONGEST_PAUSE = 60_000;
  private static final long LONGEST_PAUSE_WITHOUT_FIGURES = 4_000;

  /** How long pods may go on arriving, or volumes being made, before that is worth a word. */
  private static final long PATIENCE = 10_000;

  private final Gang gang;
  private final Timing timing;
  private final Surveys surveys;
  private final Consumer<Decision> outbox;
  private Decision.@Nullable GroupReport published;
  private @Nullable Reason shown;
  private boolean shownWhileWhole;
  private @Nullable Long unexplainedSince;
  private @Nullable Long surveyAt;
  private @Nullable Booking booking;
  private @Nullable Long bookedSince;
  private long explainedAt;
  private long pause = FIRST_PAUSE;

  Report(Gang gang, Timing timing, Surveys surveys, Consumer<Decision> outbox) {
    this.gang = gang;
    this.timing = timing;
    this.surveys = surveys;
    this.outbox = outbox;
  }

  /** Why the minimum is said to wait, or null. */
  Reason.@Nullable Cause causeOfWait() {
    return shown == null || shownWhileWhole ? null : shown.cause();
  }

  /** The last that it or its extra members were given. */
  @Nullable Reason reason() {
    return shown;
  }

  /** Notes how a turn ended. Returns when the gang must have another, to be explained afresh. */
  OptionalLong update(@Nullable Wait wait, @Nullable Booking held, long now) {
    // A reason stays up while a plan is tried, or each failed try would clear it and put it back.
    if (shownWhileWhole != gang.isWhole() || (wait == null && !gang.hasPlans())) {
      shown = null;
    }
    // A hub acts on this one, so it must not outlast its cause.
    if (causeOfWait() == Reason.Cause.HELD && !gang.isHeld()) {
      shown = null;
    }
    Alarm next = new Alarm(now);
    if (wait == null) {
      unexplainedSince = null;
    } else {
      explainIfDue(wait, now).ifPresent(next::ringBy);
    }
    // In a busy queue a reservation passes from gang to gang, and is not worth a word each time.
    bookedSince = held == null ? null : Objects.requireNonNullElse(bookedSince, now);
    booking = bookedSince != null && next.hasCome(bookedSince + timing.settle()) ? held : null;
    gang.setPhase(Phases.next(gang, causeOfWait() != null));
    // After a restart, a first report without its reason would wipe the one that is stored.
    if (published != null || wait == null || shown != null) {
      publish();
    }
    return next.moment();
  }

  /** Notes that the figures may be out of date. Returns when they can next be looked at. */
  long bookRefresh(long now) {
    unexplainedSince = Objects.requireNonNullElse(unexplainedSince, now);
    surveyAt = Objects.requireNonNullElseGet(surveyAt, () -> surveys.book(now));
    return Math.max(surveyAt, Math.max(now + timing.settle(), explainedAt + pause));
  }

  private OptionalLong explainIfDue(Wait wait, long now) {
    long since = Objects.requireNonNullElse(unexplainedSince, now);
    unexplainedSince = since;
    long settledAt = settledAt(wait.cause(), since);
    if (now < settledAt) {
      return OptionalLong.of(settledAt);
    }
    Reason repeated = shown != null && shown.cause() == wait.cause() ? shown : null;
    if (repeated != null && now < explainedAt + pause) {
      gang.waiting().stream()
          .filter(member -> member.toldReason() == null)
          .forEach(member -> tell(member, member.hindrance(now), repeated.message()));
      return OptionalLong.of(explainedAt + pause);
    }
    if (wait.cause() == Reason.Cause.NO_ROOM) {
      long booked = surveyAt == null ? surveys.book(now) : surveyAt;
      surveyAt = booked;
      if (now < booked) {
        return OptionalLong.of(booked);
      }
    }
    boolean hasFigures = !wait.triggers().isEmpty();
    boolean isRestless =
        repeated != null && since < explainedAt + 2 * Math.max(pause, timing.refresh());
    pause =
        isRestless
            ? Math.min(2 * pause, hasFigures ? LONGEST_PAUSE : LONGEST_PAUSE_WITHOUT_FIGURES)
            : FIRST_PAUSE;
    explain(wait, now);
    return OptionalLong.empty();
  }

  private long settledAt(Reason.Cause cause, long since) {
    return switch (cause) {
      case MISSING_MEMBERS, MISSING_TASK_MEMBERS ->
          Math.min(Math.max(since, gang.membersChangedAt()) + timing.settle(), since + PATIENCE);
      case VOLUMES -> since + PATIENCE;
      case HELD -> since;
      case SET_UP, HINDERED_MEMBER, QUEUE_LIMIT, NO_ROOM, OUT_OF_TURN, EVICTING ->
          since + timing.settle();
    };
  }

  private void explain(Wait wait, long now) {
    String message = wait.message().get();
    shown = new Reason(wait.cause(), message);
    shownWhileWhole = gang.isWhole();
    explainedAt = now;
    surveyAt = null;
    unexplainedSince = null;
    for (Member member : gang.waiting()) {
      tell(member, member.hindrance(now), wait.memberMessage().apply(member).orElse(message));
    }
    if (wait.cause() == Reason.Cause.VOLUMES) {
      gang.members().stream()
          .filter(member -> member.progress() == Member.Progress.PLANNED)
          .forEach(member -> tell(member, null, message));
    }
  }

  private void tell(Member member, @Nullable String ownHindrance, String message) {
    String reason = Objects.requireNonNullElse(ownHindrance, message);
    if (!reason.equals(member.toldReason())) {
      member.setToldReason(reason);
      outbox.accept(new Decision.PodWaits(member.ref(), reason));
    }
  }

  private void publish() {
    GroupSpec spec = gang.spec();
    if (spec == null) {
      published = null;
      return;
    }
    Decision.GroupReport report =
        new Decision.GroupReport(
            gang.ref(),
            spec.uid(),
            gang.phase(),
            gang.bound(PodSpec.Phase.RUNNING),
            gang.bound(PodSpec.Phase.SUCCEEDED),
            gang.bound(PodSpec.Phase.FAILED),
            gang.isWhole(),
            shown,
            shown == null ? null : booking);
    if (!report.equals(published)) {
      published = report;
      outbox.accept(report);
    }
  }
}
