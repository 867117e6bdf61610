package io.merapi.engine.barrier;

import io.merapi.engine.cluster.Census;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.time.Timers;
import io.merapi.engine.time.Timing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Hands plans to kube-scheduler in the order in which they were made, a few at a time. A backlog
 * thus waits here, still gated, and not in kube-scheduler while its deadlines run. Plans of the
 * direct lane have a line of their own.
 */
final class Pipeline {
  /** About a second of kube-scheduler's work. A larger gang goes whole all the same. */
  private static final int MOST_NOMINATED = 256;

  /** A nomination does not wake a pod that affinity has refused: it waits for the next sweep. */
  private static final long SCHEDULER_SWEEP_PERIOD = 30_000;

  private final Timers timers;
  private final Timing timing;
  private final Consumer<Decision> outbox;
  private final Window window;
  private final SequencedSet<Plan> express = new LinkedHashSet<>();
  private final Set<Plan> queued = new LinkedHashSet<>();

  /** Those of the queued that need no kube-scheduler, and so may pass the others. */
  private final Set<Plan> queuedDirect = new HashSet<>();

  private final Set<Plan> started = new LinkedHashSet<>();
  private long nextSerial;
  private long firstOfThisRound;

  Pipeline(Timers timers, Timing timing, Consumer<Decision> outbox) {
    this.timers = timers;
    this.timing = timing;
    this.outbox = outbox;
    window = new Window(timers);
  }

  void add(Plan plan) {
    plan.serial = nextSerial++;
    if (plan.isDirect() && plan.prerequisites().isEmpty()) {
      express.add(plan);
    } else {
      queued.add(plan);
      if (plan.isDirect()) {
        queuedDirect.add(plan);
      }
    }
  }

  /** Has a plan that has arrived handed on again in each round. */
  void keep(Plan plan) {
    if (started.add(plan)) {
      plan.startedAt = timers.now();
    }
  }

  void remove(Plan plan) {
    express.remove(plan);
    queued.remove(plan);
    queuedDirect.remove(plan);
    started.remove(plan);
  }

  /** Whether no event can have come since it was made. */
  boolean isFresh(Plan plan) {
    return plan.serial >= firstOfThisRound;
  }

  /** Hands on each plan that this brings to the barrier whole, which is to end there. */
  void pump(Consumer<Plan> onArrival) {
    pumpExpress(onArrival);
    pumpOthers();
    for (Plan plan : List.copyOf(started)) {
      if (started.contains(plan) && plan.hasArrived()) {
        onArrival.accept(plan);
      }
    }
    firstOfThisRound = nextSerial;
  }

  private void pumpExpress(Consumer<Plan> onArrival) {
    window.forgetFinished();
    List<Plan> early = new ArrayList<>();
    while (!express.isEmpty() && window.hasRoom()) {
      Plan plan = express.removeFirst();
      if (plan.isMinimum || plan.gang.isWhole()) {
        plan.seats().forEach(this::takeUp);
        onArrival.accept(plan);
        plan.seats().forEach(seat -> window.add(seat.member));
      } else {
        early.add(plan);
      }
    }
    early.reversed().stream().filter(plan -> !plan.isClosed).forEach(express::addFirst);
  }

  private void pumpOthers() {
    Set<Census> unsettled = new HashSet<>();
    int nominated = 0;
    for (Plan plan : started) {
      nominated += nominateNext(plan, unsettled);
    }
    for (Iterator<Plan> plans = queued.iterator();
        plans.hasNext() && (nominated < MOST_NOMINATED || !queuedDirect.isEmpty()); ) {
      Plan plan = plans.next();
      // An extra member waits for the minimum, and affinity or spread for the pods that it counts.
      if ((nominated < MOST_NOMINATED || queuedDirect.contains(plan))
          && (plan.isMinimum || plan.gang.isWhole())
          && Collections.disjoint(unsettled, plan.prerequisites())
          && !countsOnAnExpressPlan(plan)) {
        plans.remove();
        queuedDirect.remove(plan);
        started.add(plan);
        plan.startedAt = timers.now();
        nominated += nominateNext(plan, unsettled);
      } else {
        unsettled.addAll(plan.influences());
      }
    }
  }

  /** Only on an earlier one, as a later one may be an extra member that waits for this. */
  private boolean countsOnAnExpressPlan(Plan plan) {
    return !plan.prerequisites().isEmpty()
        && express.stream()
            .takeWhile(other -> other.serial < plan.serial)
            .anyMatch(other -> !Collections.disjoint(other.influences(), plan.prerequisites()));
  }

  void nominate(Seat seat) {
    seat.member.setToldReason(null);
    outbox.accept(new Decision.Nominate(seat.member.ref(), seat.node().name()));
  }

  private void takeUp(Seat seat) {
    seat.plan.advance(seat, seat.isDirect() ? Seat.Stage.ARRIVED : Seat.Stage.NOMINATED);
    nominate(seat);
  }

  /** Members that go one by one each get the whole time, within what a held call can last. */
  private void renewDeadline(Plan plan) {
    long time =
        timing.timeToArrive(plan.seats().size(), plan.needsVolumes())
            + (plan.prerequisites().isEmpty() ? 0 : SCHEDULER_SWEEP_PERIOD);
    plan.deadline.setFor(
        Math.min(timers.now() + time, plan.startedAt + Timing.LONGEST_BIND_TIMEOUT));
  }

  /** Returns how many of the plan's members kube-scheduler has yet to take up. */
  private int nominateNext(Plan plan, Set<Census> unsettled) {
    for (List<Seat> next = plan.nextToNominate(); !next.isEmpty(); next = plan.nextToNominate()) {
      renewDeadline(plan);
      next.forEach(this::takeUp);
    }
    if (!plan.isAccepted()) {
      unsettled.addAll(plan.influences());
    }
    return plan.count(Seat.Stage.NOMINATED);
  }
}
