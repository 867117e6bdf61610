package io.merapi.engine.planner;

import io.merapi.engine.gang.Gang;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.queue.Queues;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.TopologyWish;
import io.merapi.engine.topology.Topology;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.function.Predicate;

/**
 * The order of one round. Broken gangs come first. Then the queue that holds least for its weight
 * has a turn, and is weighed again after it.
 */
final class Turns {
  private static final long NOT_URGENT = Long.MAX_VALUE;

  /** A gang's standing, fixed while it is in line. */
  private record Turn(Gang gang, long urgency, int priority, boolean onlyExtras, long createdAt) {}

  /** One queue's line, and its share when that was last weighed. */
  private record Line(Queue queue, PriorityQueue<Turn> turns, double share) {}

  private static final Comparator<Turn> TURN_ORDER =
      Comparator.comparingLong(Turn::urgency)
          .thenComparing(Comparator.comparingInt(Turn::priority).reversed())
          .thenComparing(Turn::onlyExtras)
          .thenComparingLong(Turn::createdAt)
          .thenComparing(turn -> turn.gang().ref().namespace())
          .thenComparing(turn -> turn.gang().ref().name());

  private static final Comparator<Line> LINE_ORDER =
      Comparator.comparingLong((Line line) -> line.turns().element().urgency())
          .thenComparingDouble(Line::share)
          .thenComparing(line -> line.turns().element(), TURN_ORDER);

  private final Queues queues;
  private final Topology topology;
  private final Policy policy;

  Turns(Queues queues, Topology topology, Policy policy) {
    this.topology = topology;
    this.queues = queues;
    this.policy = policy;
  }

  /**
   * Gives each gang a turn.
   *
   * @param takeTurn returns whether the gang placed something and so may have another
   */
  void run(List<Gang> gangs, Predicate<Gang> takeTurn) {
    Map<Queue, PriorityQueue<Turn>> byQueue = new LinkedHashMap<>();
    for (Gang gang : gangs) {
      byQueue
          .computeIfAbsent(
              Objects.requireNonNullElse(gang.queue(), queues.root()),
              _ -> new PriorityQueue<>(TURN_ORDER))
          .add(turnOf(gang));
    }
    PriorityQueue<Line> lines = new PriorityQueue<>(LINE_ORDER);
    byQueue.forEach((queue, turns) -> lines.add(weigh(queue, turns)));
    while (!lines.isEmpty()) {
      Line line = lines.remove();
      Gang gang = line.turns().remove().gang();
      if (takeTurn.test(gang)) {
        line.turns().add(turnOf(gang));
      }
      if (!line.turns().isEmpty()) {
        lines.add(weigh(line.queue(), line.turns()));
      }
    }
  }

  private Line weigh(Queue queue, PriorityQueue<Turn> turns) {
    return new Line(
        queue, turns, policy.has(Policy.Feature.QUEUE_ORDER) ? queues.weightedShare(queue) : 0);
  }

  /** Lower goes first. The lower a broken gang's highest tier, the fewer nodes can repair it. */
  private long urgencyOf(Gang gang) {
    if (!gang.isBroken()) {
      return NOT_URGENT;
    }
    TopologyWish wish = gang.topology();
    return Objects.requireNonNullElse(
        wish == null ? null : topology.tree().highestTierFor(wish), Integer.MAX_VALUE);
  }

  private Turn turnOf(Gang gang) {
    GroupSpec spec = gang.spec();

    return new Turn(
        gang,
        urgencyOf(gang),
        spec != null && policy.has(Policy.Feature.PRIORITY) ? spec.priority() : 0,
        gang.shortfall().isEmpty(),
        spec == null ? 0 : spec.createdAt());
  }
}
