package io.merapi.controllers.job;

import io.merapi.api.batch.JobEvent;
import io.merapi.controllers.base.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Starts, cancels and rings the time-outs of a job's policies. */
final class Timers {
  private Timers() {}

  /** Leaves those that still wait in the draft, and returns what is due, in the order of acting. */
  static List<Trigger> advance(Observation observed, Draft draft) {
    List<Policies.Match> matches =
        Policies.match(observed, draft.roster(), draft.ledger().lastEviction());
    List<Trigger> timers = new ArrayList<>(uncancelled(draft, matches));
    List<Trigger> due = new ArrayList<>();
    for (Policies.Match match : matches) {
      Trigger trigger = match.trigger();
      if (trigger.event() == JobEvent.POD_PENDING) {
        // The pod itself remembers since when, though rounded down.
        Trigger timer = delayed(trigger, trigger.due().plusSeconds(1).plus(match.timeout()));
        if (timer.due().isAfter(observed.now())) {
          draft.wakeAt(timer.due());
        } else {
          due.add(timer);
        }
      } else if (match.timeout().isPositive()) {
        start(
            delayed(trigger, Times.roundUp(observed.now().plus(match.timeout()))),
            match.timeout(),
            timers,
            observed,
            draft);
      } else {
        due.add(trigger);
      }
    }
    timers.stream().filter(timer -> !timer.due().isAfter(observed.now())).forEach(due::add);
    timers.removeAll(due);
    timers.forEach(timer -> draft.wakeAt(timer.due()));
    draft.setTimers(List.copyOf(timers));
    return due.stream().sorted(Policies.EARLIEST_FIRST).toList();
  }

  /** What is left of the timers when some pods are restarted. */
  static List<Trigger> without(List<Trigger> timers, Slots restarted) {
    return timers.stream()
        .filter(timer -> isOfPods(timer) || !restarted.containsAll(timer.slots()))
        .map(timer -> isOfPods(timer) ? timer.forSlots(timer.slots().minus(restarted)) : timer)
        .filter(timer -> !timer.slots().isEmpty())
        .toList();
  }

  private static List<Trigger> uncancelled(Draft draft, List<Policies.Match> matches) {
    Roster roster = draft.roster();
    Slots troubled =
        roster.all().minus(roster.succeeded()).minus(roster.standingIn(Member.Phase.RUNNING));
    return draft.ledger().timers().stream()
        .map(timer ->
            timer.forSlots(timer.slots().within(isOfPods(timer) ? troubled : roster.all())))
        .filter(timer -> !timer.slots().isEmpty())
        .filter(timer ->
            isOfPods(timer)
                || timer.event() == JobEvent.TASK_COMPLETED
                || matches.stream().anyMatch(match -> isSameEvent(match.trigger(), timer)))
        .toList();
  }

  private static void start(
      Trigger timer, Duration timeout, List<Trigger> timers, Observation observed, Draft draft) {
    Slots timed =
        timers.stream()
            .filter(other -> isSameEvent(other, timer))
            .map(Trigger::slots)
            .reduce(Slots.NONE, Slots::plus);
    Slots untimed = timer.slots().minus(timed);
    if (!untimed.isEmpty() && (isOfPods(timer) || timed.isEmpty())) {
      Trigger started = timer.forSlots(untimed);
      timers.add(started);
      draft.tell(
          Note.normal(
              Actions.EXECUTE,
              "Execute action %s after %s, for %s"
                  .formatted(
                      timer.action(), Times.format(timeout), started.cause(observed.job()))));
    }
  }

  private static Trigger delayed(Trigger trigger, Instant due) {
    return new Trigger(due, trigger.event(), trigger.action(), trigger.slots(), trigger.free());
  }

  private static boolean isSameEvent(Trigger one, Trigger other) {
    return one.event() == other.event() && one.slots().overlaps(other.slots());
  }

  private static boolean isOfPods(Trigger timer) {
    return timer.event() == JobEvent.POD_FAILED || timer.event() == JobEvent.POD_EVICTED;
  }
}
