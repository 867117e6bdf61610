package io.merapi.engine.barrier;

import io.merapi.engine.cluster.Census;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.time.Timers;
import io.merapi.engine.time.Timing;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Hands plans to kube-scheduler in the order in which they were made, a few at a time. A backlog
 * thus waits here, still gated, and not in kube-scheduler while its deadlines run.
 */
final class Pipeline {
  /** About a second of kube-scheduler's work. A larger gang goes whole all the same. */
  private static final int MOST_NOMINATED = 256;

  /** A nomination does not wake a pod that affinity has refused: it waits for the next sweep. */
  private static final long SCHEDULER_SWEEP_PERIOD = 30_000;

  private final Timers timers;
  private final Timing timing;
  private final Consumer<Decision> outbox;
  private final Set<Plan> queued = new LinkedHashSet<>();
  private final Set<Plan> started = new LinkedHashSet<>();

  Pipeline(Timers timers, Timing timing, Consumer<Decision> outbox) {
    this.timers = timers;
    this.timing = timing;
    this.outbox = outbox;
  }

  void add(Plan plan) {
    queued.add(plan);
  }

  void remove(Plan plan) {
    queued.remove(plan);
    started.remove(plan);
  }

  void pump() {
    int nominated = 0;
    Set<Census> unsettled = new HashSet<>();
    for (Plan plan : started) {
      nominated += nominateNext(plan, unsettled);
    }
    for (Iterator<Plan> plans = queued.iterator();
        plans.hasNext() && nominated < MOST_NOMINATED; ) {
      Plan plan = plans.next();
      // An extra member waits for the minimum, and affinity or spread for the pods that it counts.
      if ((plan.isMinimum || plan.gang.isWhole())
          && Collections.disjoint(unsettled, plan.prerequisites())) {
        plans.remove();
        started.add(plan);
        plan.startedAt = timers.now();
        nominated += nominateNext(plan, unsettled);
      } else {
        unsettled.addAll(plan.influences());
      }
    }
  }

  void nominate(Seat seat) {
    seat.member.setToldReason(null);
    outbox.accept(new Decision.Nominate(seat.member.ref(), seat.node().name()));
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
    List<Seat> next = plan.nextToNominate();
    if (!next.isEmpty()) {
      renewDeadline(plan);
    }
    for (Seat seat : next) {
      plan.advance(seat, Seat.Stage.NOMINATED);
      nominate(seat);
    }
    if (!plan.isAccepted()) {
      unsettled.addAll(plan.influences());
    }
    return plan.count(Seat.Stage.NOMINATED);
  }
}
