package io.merapi.engine;

import io.merapi.engine.cluster.Cluster;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.QueueUsage;
import io.merapi.engine.queue.Ceilings;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.Tally;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.state.State;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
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
    Map<Queue, Count> counts = new HashMap<>();
    Function<Queue, Count> countOf = queue -> counts.computeIfAbsent(queue, _ -> new Count());
    for (Gang gang : state.gangs().all()) {
      Queue queue = gang.queue();
      if (gang.spec() != null && queue != null) {
        Count own = countOf.apply(queue);
        own.phases.merge(gang.phase(), 1, Integer::sum);
        own.unschedulable += isUnschedulable.test(gang) ? 1 : 0;
        if (gang.phase() == GroupPhase.INQUEUE) {
          Amounts unmet = gang.unmetMinResources();
          queue.lineage().forEach(each -> countOf.apply(each).admitted.add(unmet, 1));
        }
      }
    }
    Cluster cluster = state.cluster();
    Ceilings ceilings =
        new Ceilings(
            state.queues().root(), cluster.nodes().allocatable(), cluster.resources().size());
    return state.queues().all().stream()
        .filter(queue -> queue.spec() != null)
        .map(queue -> usageOf(queue, countOf.apply(queue), ceilings))
        .toList();
  }

  private QueueUsage usageOf(Queue queue, Count count, Ceilings ceilings) {
    Tally allocated = queue.allocated().total();
    return new QueueUsage(
        queue.name(),
        queue.weight(),
        state.shares().dominantShare(allocated.snapshot()) / queue.weight(),
        state.shares().shareOf(queue),
        resourcesOf(allocated),
        resourcesOf(queue.total().requested().total()),
        resourcesOf(state.shares().deservedBy(queue)),
        Objects.requireNonNull(queue.spec()).capability(),
        resourcesOf(ceilings.of(queue)),
        resourcesOf(count.admitted),
        count.phases,
        count.unschedulable);
  }

  private Resources resourcesOf(Tally tally) {
    return state.cluster().resources().resourcesOf(tally);
  }

  /** What is added up from a queue's gangs. */
  private static final class Count {
    final Map<GroupPhase, Integer> phases = new EnumMap<>(GroupPhase.class);
    final Tally admitted = new Tally();
    int unschedulable;
  }
}
