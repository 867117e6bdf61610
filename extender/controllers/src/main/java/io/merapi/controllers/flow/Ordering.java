package io.merapi.controllers.flow;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Things in an order in which each follows all that it needs.
 *
 * @param cycle empty, or things that each need the next, the first of which is also the last
 */
record Ordering(List<String> order, List<String> cycle) {
  /** Whatever is needed must be a key too. Nothing recurses, so a chain may have any length. */
  static Ordering of(Map<String, Set<String>> needs) {
    Map<String, Integer> unmet = new LinkedHashMap<>();
    Map<String, List<String>> neededBy = new HashMap<>();
    Deque<String> free = new ArrayDeque<>();
    needs.forEach((name, needed) -> {
      unmet.put(name, needed.size());
      needed.forEach(each -> neededBy.computeIfAbsent(each, _ -> new ArrayList<>()).add(name));
      if (needed.isEmpty()) {
        free.add(name);
      }
    });
    List<String> order = new ArrayList<>();
    while (!free.isEmpty()) {
      String name = free.remove();
      order.add(name);
      unmet.remove(name);
      for (String waiter : neededBy.getOrDefault(name, List.of())) {
        if (unmet.merge(waiter, -1, Integer::sum) == 0) {
          free.add(waiter);
        }
      }
    }
    return new Ordering(order, unmet.isEmpty() ? List.of() : cycleAmong(unmet.keySet(), needs));
  }

  /** Each of those left needs another of them, so any walk comes round. */
  private static List<String> cycleAmong(Set<String> left, Map<String, Set<String>> needs) {
    Set<String> visited = new LinkedHashSet<>();
    String name = left.iterator().next();
    while (visited.add(name)) {
      name =
          needs.getOrDefault(name, Set.of()).stream()
              .filter(left::contains)
              .findFirst()
              .orElseThrow();
    }
    List<String> walk = new ArrayList<>(visited);
    walk.add(name);
    return walk.subList(walk.indexOf(name), walk.size());
  }
}
