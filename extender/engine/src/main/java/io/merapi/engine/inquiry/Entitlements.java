package io.merapi.engine.inquiry;

import io.merapi.engine.queue.Queue;
import io.merapi.engine.resource.ResourceIndex;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.state.State;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What each queue would be due if all of them wanted everything. Its present share will not do, as
 * that grows with what others leave idle, which is just what borrowing is.
 */
public final class Entitlements {
  private Entitlements() {}

  /** By the name of each queue. None has any where nothing is shared out. */
  public static Map<String, Resources> of(State state) {
    Map<String, Resources> all = new HashMap<>();
    if (state.policy().sharing() != Policy.Sharing.NONE) {
      divide(state, state.queues().root(), 1, all);
    }
    return all;
  }

  private static void divide(State state, Queue queue, double part, Map<String, Resources> all) {
    ResourceIndex resources = state.cluster().resources();
    QueueSpec spec = queue.spec();
    Map<String, Long> amounts = new HashMap<>();
    for (int resource = 0; resource < resources.size(); resource++) {
      String name = resources.nameOf(resource);
      long due =
          state.policy().sharing() == Policy.Sharing.CAPACITY
              ? (spec == null ? Resources.NONE : spec.deserved()).amounts().getOrDefault(name, 0L)
              : Math.round(part * (double) state.cluster().nodes().allocatable().get(resource));
      amounts.put(name, Math.max(due, queue.guarantee().granted(resource)));
    }
    all.put(queue.name(), new Resources(amounts));
    List<Queue> children =
        queue.children().stream()
            .filter(child -> child.spec() != null || !child.children().isEmpty())
            .toList();
    double weights = children.stream().mapToDouble(Queue::weight).sum();
    children.forEach(child -> divide(state, child, part * child.weight() / weights, all));
  }
}
