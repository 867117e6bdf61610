package io.merapi.engine.planner;

import io.merapi.engine.clearing.Goal;
import io.merapi.engine.cluster.FitRule;
import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.placement.Batch;
import io.merapi.engine.state.State;
import io.merapi.engine.time.Alarm;
import java.util.Collection;
import java.util.Map;
import java.util.WeakHashMap;

/** Keeps a gang from evicting for room that the next NUMA report will probably give it. */
final class Patience {
  /** An agent that is down must not keep a gang from its rights, so each waits once, for this. */
  private static final long LONGEST_WAIT = 10_000;

  private final State state;
  private final Map<Gang, Long> endsAt = new WeakHashMap<>();

  Patience(State state) {
    this.state = state;
  }

  boolean awaitsAReport(Goal goal, Alarm alarm) {
    Collection<Node> nodes = state.cluster().nodes().withTopologyPolicy();
    Long end = endsAt.get(goal.gang());
    if (nodes.isEmpty() || (end != null && end <= state.now())) {
      return false;
    }
    boolean isInDoubt =
        goal.batches().stream()
            .map(Batch::sample)
            .filter(pod -> !pod.numaWish().isEmpty())
            .anyMatch(pod -> nodes.stream().anyMatch(node -> mayTakeLater(node, pod)));
    return isInDoubt
        && !alarm.hasCome(endsAt.computeIfAbsent(goal.gang(), _ -> state.now() + LONGEST_WAIT));
  }

  private static boolean mayTakeLater(Node node, Pod pod) {
    return FitRule.firstBroken(pod, node) == FitRule.NUMA
        && node.numa().mayAdmitLater(pod.numaWish());
  }
}
