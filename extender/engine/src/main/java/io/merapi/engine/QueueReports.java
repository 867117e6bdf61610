package io.merapi.engine;

import io.merapi.engine.cluster.SetMap;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.QueueUsage;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.resource.Tally;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.state.State;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** What each queue holds and what is wrong with it, for its status and for metrics. */
final class QueueReports {
  private final State state;
  private final Consumer<Decision> outbox;
  private final Map<String, Decision.QueueReport> published = new HashMap<>();

  QueueReports(State state, Consumer<Decision> outbox) {
    this.state = state;
    this.outbox = outbox;
  }

  /** A queue that is made again has no status, and needs its report again. */
  void forget(String name) {
    published.remove(name);
  }

  void publishChanges() {
    for (Queue queue : state.queues().all()) {
      if (queue.spec() != null) {
        Decision.QueueReport report =
            new Decision.QueueReport(
                queue.name(),
                resourcesOf(queue.total().bound().total()),
                List.copyOf(queue.faults()));
        if (!report.equals(published.put(queue.name(), report))) {
          outbox.accept(report);
        }
      }
    }
  }

  /** Every queue whose object exists. */
  List<QueueUsage> usage(Predicate<Gang> isUnschedulable) {
    SetMap<Queue, Gang> byQueue = new SetMap<>();
    state.gangs().all().stream()
        .filter(gang -> gang.spec() != null)
        .forEach(gang -> byQueue.add(Objects.requireNonNull(gang.queue()), gang));
    return state.queues().all().stream()
        .filter(queue -> queue.spec() != null)
        .map(queue -> usageOf(queue, byQueue.get(queue), isUnschedulable))
        .toList();
  }

  private QueueUsage usageOf(Queue queue, Set<Gang> gangs, Predicate<Gang> isUnschedulable) {
    Map<GroupPhase, Integer> phases = new EnumMap<>(GroupPhase.class);
    gangs.forEach(gang -> phases.merge(gang.phase(), 1, Integer::sum));
    Tally allocated = queue.allocated().total();
    return new QueueUsage(
        queue.name(),
        queue.weight(),
        state.shares().dominantShare(allocated.snapshot()) / queue.weight(),
        state.shares().shareOf(queue),
        resourcesOf(allocated),
        resourcesOf(queue.total().requested().total()),
        resourcesOf(state.shares().deservedBy(queue)),
        phases,
        (int) gangs.stream().filter(isUnschedulable).count());
  }

  private Resources resourcesOf(Tally tally) {
    return state.cluster().resources().resourcesOf(tally);
  }
}
