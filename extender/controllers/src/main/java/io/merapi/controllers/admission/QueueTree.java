package io.merapi.controllers.admission;

import io.merapi.api.scheduling.Queue;
import io.merapi.kube.Watch;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The queues as last heard of. They may form cycles, and name parents that do not exist.
 *
 * @param find finds a queue by its name
 */
record QueueTree(Function<String, Optional<Queue>> find, Supplier<List<Queue>> all) {
  static boolean isBuiltIn(String name) {
    return name.equals(Queue.ROOT) || name.equals(Queue.DEFAULT);
  }

  static String parentOf(Queue queue) {
    String parent = queue.getSpec().parent();
    return parent == null || parent.isEmpty() ? Queue.ROOT : parent;
  }

  List<Queue> childrenOf(String name) {
    return all.get().stream().filter(queue -> parentOf(queue).equals(name)).toList();
  }

  /**
   * Nearest first, without root. On a cycle, the stored version of the queue itself is the last.
   */
  List<Queue> ancestorsOf(Queue queue) {
    Map<String, Queue> ancestors = new LinkedHashMap<>();
    Queue current = queue;
    while (!parentOf(current).equals(Queue.ROOT) && !ancestors.containsKey(Watch.key(queue))) {
      Queue parent = find.apply(parentOf(current)).orElse(null);
      if (parent == null || ancestors.putIfAbsent(Watch.key(parent), parent) != null) {
        break;
      }
      current = parent;
    }
    return List.copyOf(ancestors.values());
  }

  List<Queue> descendantsOf(String name) {
    return all.get().stream()
        .filter(queue -> !Watch.key(queue).equals(name))
        .filter(queue -> ancestorsOf(queue).stream().map(Watch::key).anyMatch(name::equals))
        .toList();
  }
}
