package io.merapi.engine.inquiry;

import io.merapi.engine.clearing.Goal;
import io.merapi.engine.cluster.Trial;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Quorum;
import io.merapi.engine.placement.Batch;
import io.merapi.engine.placement.Diagnosis;
import io.merapi.engine.placement.Outcome;
import io.merapi.engine.placement.Selections;
import io.merapi.engine.protocol.Booking;
import io.merapi.engine.protocol.Obstacles;
import io.merapi.engine.queue.Overrun;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.reservation.Desk;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.ResourceIndex;
import io.merapi.engine.spec.TopologyWish;
import io.merapi.engine.state.State;
import io.merapi.engine.topology.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Puts figures to what keeps a goal waiting. */
final class ObstacleSurvey {
  private static final int MOST_PRIORITIES = 4;

  private final State state;
  private final Desk desk;
  private final ResourceIndex resources;

  ObstacleSurvey(State state, Desk desk) {
    this.state = state;
    this.desk = desk;
    resources = state.cluster().resources();
  }

  /** Takes the gang whose reservation bars it, or null. */
  Obstacles of(Goal goal, @Nullable Gang holder) {
    Gang gang = goal.gang();
    List<Batch> chosen =
        goal.isSurplus()
            ? goal.batches()
            : Objects.requireNonNullElse(
                Selections.firstOf(goal.batches(), gang.shortfall()), goal.batches());
    Diagnosis diagnosis =
        desk.relocations().beside(gang, List.of(), () -> state.placer().diagnose(gang, chosen));
    Overrun overrun = state.queues().findOverrunBesidePromises(goal.queue(), goal.demand());
    Booking lender = holder == null ? null : desk.upkeep().bookingOf(holder);
    return new Obstacles(
        overrun == null ? diagnosis.limit() : limitOf(overrun),
        overrun != null && hasRoomBeyondLimits(goal, chosen) ? raisesFor(goal) : List.of(),
        diagnosis.nodes(),
        desk.reserver().reliefFor(goal),
        lender == null || lender.estimatedStart() == null
            ? null
            : Long.valueOf(lender.estimatedStart() - state.now()),
        tiersAbove(gang),
        prioritiesAbove(gang));
  }

  private Obstacles.Limit limitOf(Overrun overrun) {
    Queue queue = overrun.queue();
    int resource = overrun.resource();
    return new Obstacles.Limit(
        queue == null ? Obstacles.Scope.CLUSTER : Obstacles.Scope.QUEUE,
        queue == null ? state.topology().tree().whole().name() : queue.name(),
        resources.nameOf(resource),
        overrun.demand().get(resource),
        Math.max(0, overrun.headroom() - overrun.guaranteed() - overrun.promised()),
        queue == null
            ? state.cluster().nodes().allocatable().get(resource)
            : queue.limit(resource));
  }

  private boolean hasRoomBeyondLimits(Goal goal, List<Batch> chosen) {
    return desk.relocations()
        .beside(
            goal.gang(),
            List.of(),
            () -> {
              try (Trial trial = new Trial(state.cluster())) {
                Quorum all = Quorum.of(chosen.stream().mapToInt(Batch::size).sum());
                return state.placer().fit(trial, goal.gang(), state.queues().root(), chosen, all)
                    instanceof Outcome.Placed;
              }
            });
  }

  /** Where guarantees or promises keep some back, it is not certain that a raise would do. */
  private List<Obstacles.Limit> raisesFor(Goal goal) {
    List<Obstacles.Limit> raises = new ArrayList<>();
    Amounts demand = goal.demand();
    for (Queue queue : goal.queue().lineage()) {
      for (int resource = 0; resource < demand.size(); resource++) {
        long needed = demand.get(resource);
        if (needed > 0 && queue.limit(resource) < Long.MAX_VALUE) {
          if (queue.guarantee().isAnyBelow()
              || queue.total().promised().total().get(resource) > 0) {
            return List.of();
          }
          if (needed > queue.headroom(resource)) {
            raises.add(
                new Obstacles.Limit(
                    Obstacles.Scope.QUEUE,
                    queue.name(),
                    resources.nameOf(resource),
                    needed,
                    queue.headroom(resource),
                    queue.limit(resource)));
          }
        }
      }
    }
    return raises;
  }

  private List<Integer> tiersAbove(Gang gang) {
    Tree tree = state.topology().tree();
    TopologyWish wish = gang.topology();
    Integer highest = wish == null || !wish.hard() ? null : tree.highestTierFor(wish);
    return highest == null
        ? List.of()
        : List.copyOf(tree.byTier().tailMap(highest, false).keySet());
  }

  private List<Integer> prioritiesAbove(Gang gang) {
    return state.gangs().all().stream()
        .filter(other -> other.live() > 0 && Objects.equals(other.queue(), gang.queue()))
        .map(Gang::priority)
        .filter(priority -> priority >= gang.priority() && priority < Integer.MAX_VALUE)
        .distinct()
        .sorted()
        .limit(MOST_PRIORITIES)
        .map(priority -> priority + 1)
        .toList();
  }
}
