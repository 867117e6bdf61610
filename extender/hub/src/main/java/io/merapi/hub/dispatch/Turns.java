package io.merapi.hub.dispatch;

import io.merapi.api.hub.Dispatch;
import io.merapi.api.hub.Part;
import io.merapi.controllers.base.Controller;
import io.merapi.engine.spec.Resources;
import io.merapi.hub.line.Line;
import io.merapi.hub.workload.Charges;
import io.merapi.hub.workload.Key;
import io.merapi.hub.workload.Workload;
import io.merapi.kube.WorkQueue;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Uses the turns that the line gives, one at a time and in order, so that each member is asked with
 * all that has been promised before.
 */
final class Turns implements Controller {
  /**
   * Asking again for more that have been refused is paced, or it would leave no time for others.
   */
  private static final int FEW = 64;

  private static final Duration REST_FOR_EACH_MORE = Duration.ofMillis(20);

  private final Units units;
  private final Line line;
  private final Limits limits;
  private final InstantSource clock;
  private final Consumer<Key> wake;
  private final WorkQueue<Key> work = new WorkQueue<>("turns", this::use);
  private volatile boolean isBusy;
  private long growthsAtLastLook;
  private Instant restsUntil = Instant.EPOCH;

  Turns(Units units, Line line, Limits limits, InstantSource clock, Consumer<Key> wake) {
    this.units = units;
    this.line = line;
    this.limits = limits;
    this.clock = clock;
    this.wake = wake;
  }

  @Override
  public void start() {
    work.start(1);
  }

  @Override
  public void close() {
    work.close();
  }

  void add(Key key) {
    work.add(key);
  }

  boolean areWaiting() {
    return isBusy || work.waiting() > 0;
  }

  private void use(Key key) {
    isBusy = true;
    try {
      serve(key);
    } finally {
      isBusy = false;
    }
  }

  private void serve(Key key) {
    Wish wish =
        units
            .read(
                key,
                unit ->
                    line.hasTurn(key) && unit.bar == Unit.Bar.NONE && unit.grant == null
                        ? unit.wish
                        : null)
            .orElse(null);
    switch (wish) {
      case null -> {}
      case Wish.Amend(Part part) ->
          settle(key, wish, unit -> take(unit, wish, List.of(part), false));
      case Wish.Place _ ->
          units
              .read(key, unit -> Inquiry.of(unit, units))
              .ifPresentOrElse(inquiry -> place(key, inquiry), () -> add(key));
    }
  }

  private void place(Key key, Inquiry inquiry) {
    Outcome outcome = inquiry.search(Layout.Goal.START);
    if (outcome instanceof Outcome.Placed && givesWay(key, inquiry)) {
      return;
    }
    boolean isHopeless = outcome instanceof Outcome.Refused && inquiry.isHopeless();
    Outcome inQueues =
        outcome instanceof Outcome.Refused
                && !isHopeless
                && inquiry.wish().isFresh()
                && hasWaitedLong(key)
            ? inquiry.search(Layout.Goal.QUEUE)
            : null;
    settle(
        key,
        inquiry.wish(),
        unit -> {
          if (outcome instanceof Outcome.Placed(List<Part> parts)) {
            take(unit, inquiry.wish(), parts, false);
          } else if (inQueues instanceof Outcome.Placed(List<Part> parts)) {
            take(unit, inquiry.wish(), parts, true);
          } else {
            Surveys.note(unit, outcome, clock.instant());
            unit.bar = isHopeless ? Unit.Bar.HOPELESS : Unit.Bar.FULL;
          }
        });
  }

  /**
   * Room that has come since others were refused is theirs, if they are ahead. So they are let back
   * in first. Each gives way once, as in a busy fleet room comes all the time.
   */
  private boolean givesWay(Key key, Inquiry inquiry) {
    long growths =
        inquiry.members().stream().mapToLong(member -> member.inquirer().growths()).sum();
    if (growths == growthsAtLastLook
        || restsUntil.isAfter(clock.instant())
        || units.read(key, unit -> unit.hasGivenWay).orElse(true)) {
      return false;
    }
    growthsAtLastLook = growths;
    List<Key> refused = units.barredAs(Unit.Bar.FULL);
    if (refused.isEmpty()) {
      return false;
    }
    restsUntil =
        clock.instant().plus(REST_FOR_EACH_MORE.multipliedBy(Math.max(0, refused.size() - FEW)));
    units.change(key, unit -> unit.hasGivenWay = true);
    units.readmit(refused);
    return true;
  }

  private boolean hasWaitedLong(Key key) {
    return units
        .read(key, unit -> unit.refusedSince)
        .filter(since -> !since.plus(limits.reserve()).isAfter(clock.instant()))
        .isPresent();
  }

  private void settle(Key key, Wish wish, Consumer<Unit> outcome) {
    units.change(
        key,
        unit -> {
          if (wish.equals(unit.wish)) {
            outcome.accept(unit);
          } else {
            add(key);
          }
        });
    wake.accept(key);
  }

  private void take(Unit unit, Wish wish, List<Part> parts, boolean isQueued) {
    Resources needed = units.tariffOf(unit).between(unit.storedParts(), parts);
    if (!Charges.covers(unit.wanted, needed)) {
      unit.surcharge = Charges.most(unit.wanted, needed);
    } else if (line.take(unit.key, needed)) {
      unit.grant =
          new Unit.Grant(
              Objects.requireNonNull(unit.owner()).object(), wish, stamped(unit, parts, isQueued));
    }
  }

  private Dispatch.Spec stamped(Unit unit, List<Part> parts, boolean isQueued) {
    Workload workload = Objects.requireNonNull(unit.owner());
    Predicate<Part> isNew = part -> part.stage() == Part.Stage.SENT && part.attempt() == 0;
    long count = parts.stream().filter(isNew).count();
    Dispatch.Spec old =
        unit.dispatch == null
            ? new Dispatch.Spec(
                workload.object().getMetadata().getUid(),
                workload.firstSpec().queue(),
                0,
                List.of())
            : unit.dispatch.getSpec();
    int attempt = old.attempts() + (count > 0 ? 1 : 0);
    Part.Stage stage = count > 1 ? Part.Stage.HELD : Part.Stage.SENT;
    return new Dispatch.Spec(
        old.workloadUid(),
        old.queue(),
        attempt,
        parts.stream()
            .map(part ->
                isNew.test(part)
                    ? part.inAttempt(attempt, isQueued).at(stage, clock.instant())
                    : part)
            .toList());
  }
}
