package io.merapi.engine.planner;

import io.merapi.engine.barrier.Plans;
import io.merapi.engine.cluster.Changes;
import io.merapi.engine.cluster.Cluster;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Gangs;
import io.merapi.engine.placement.Placer;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.queue.Queues;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.time.Timers;
import io.merapi.engine.time.Timing;
import io.merapi.engine.topology.Topology;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** Gives turns to the gangs that are awake, until none is. */
public final class Planner {
  private final Cluster cluster;
  private final Topology topology;
  private final Queues queues;
  private final Gangs gangs;
  private final Placer placer;
  private final Admission admission;
  private final Plans plans;
  private final Agenda agenda;
  private final Timers timers;
  private final Timing timing;
  private final Consumer<Decision> outbox;
  private final Timers.Timer refresh;
  private final Surveys surveys;
  private final Map<Gang, Report> reports = new HashMap<>();
  private boolean promisesChanged;

  public Planner(
      Cluster cluster,
      Topology topology,
      Queues queues,
      Gangs gangs,
      Placer placer,
      Plans plans,
      Agenda agenda,
      Timers timers,
      Timing timing,
      Consumer<Decision> outbox) {
    this.cluster = cluster;
    this.topology = topology;
    this.queues = queues;
    this.gangs = gangs;
    this.placer = placer;
    this.admission = new Admission(cluster, topology, queues);
    this.plans = plans;
    this.agenda = agenda;
    this.timers = timers;
    this.timing = timing;
    this.outbox = outbox;
    this.surveys = new Surveys(cluster.nodes());
    this.refresh =
        timers.create(() -> agenda.planRefreshes(gang -> reportOf(gang).bookRefresh(timers.now())));
  }

  public void plan(Policy policy) {
    Allocator allocator = new Allocator(cluster, placer, admission, policy, timers.now());
    Turns turns = new Turns(queues, topology, policy);
    for (List<Gang> awake = gatherAwake(); !awake.isEmpty(); awake = gatherAwake()) {
      turns.run(awake, gang -> takeTurn(gang, allocator));
    }
  }

  /** Whether the gang's minimum has been given a reason for waiting. */
  public boolean isUnschedulable(Gang gang) {
    Report report = reports.get(gang);
    return report != null && report.showsUnschedulable();
  }

  /** Every gang that has changed or could be helped, so that they all compete in one round. */
  private List<Gang> gatherAwake() {
    Set<Gang> awake = new LinkedHashSet<>(agenda.takeAwake());
    awake.forEach(gang -> promisesChanged |= gang.renewPromise());
    Changes changes = cluster.takeChanges();
    if (changes != null || promisesChanged) {
      promisesChanged = false;
      agenda.wakeThoseHelpedBy(Objects.requireNonNullElseGet(changes, Changes::new));
      if (agenda.hasGangsWaitingForRoom() && !refresh.isSet()) {
        refresh.setFor(timers.now() + timing.refresh());
      }
      awake.addAll(agenda.takeAwake());
    }
    return List.copyOf(awake);
  }

  private boolean takeTurn(Gang gang, Allocator allocator) {
    if (gangs.forgetIfEmpty(gang)) {
      reports.remove(gang);
      return false;
    }
    switch (allocator.takeTurn(gang)) {
      case Allocator.Result.Planned(List<Pod> pods, boolean isMinimum) -> {
        plans.open(
            pods.stream()
                .map(pod -> Objects.requireNonNull(gangs.findMember(pod.spec().ref().uid())))
                .toList(),
            isMinimum);
        if (isMinimum && !gang.hasStarted()) {
          gang.makePromise();
        }
        promisesChanged |= gang.renewPromise();
        return true;
      }
      case Allocator.Result.Waiting(Wait why) -> park(gang, why);
      case Allocator.Result.Idle() -> reportOf(gang).update(null, timers.now());
    }
    return false;
  }

  private void park(Gang gang, Wait why) {
    long now = timers.now();
    LongStream retries =
        gang.waiting().stream()
            .mapToLong(member -> member.setbacks().retryAt())
            .filter(moment -> moment > now);
    agenda.park(
        gang,
        why.triggers(),
        LongStream.concat(retries, reportOf(gang).update(why, now).stream()).min());
  }

  private Report reportOf(Gang gang) {
    return reports.computeIfAbsent(gang, _ -> new Report(gang, timing, surveys, outbox));
  }
}
