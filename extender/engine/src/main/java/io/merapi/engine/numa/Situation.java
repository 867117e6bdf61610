package io.merapi.engine.numa;

import io.merapi.engine.resource.Amounts;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * All that decides what a kubelet will admit. Equal for nodes of one layout that could swap places.
 *
 * @param holders how many pods hold just these units, which they may give back at any time
 * @param arrivals how many such pods are in flight: they have the node, and are in no report yet
 */
record Situation(Amounts free, Map<Amounts, Integer> holders, Map<Arrival, Integer> arrivals) {
  /**
   * A pod in flight.
   *
   * @param isAdrift whether it may have been admitted beside pods that have gone since, and so may
   *     be on any NUMA nodes that have room for it
   */
  record Arrival(Demand demand, boolean isAdrift) {}

  static Situation of(Amounts free) {
    return new Situation(free, Map.of(), Map.of());
  }

  int countArrivals() {
    return arrivals.values().stream().mapToInt(count -> count).sum();
  }

  Situation joinedBy(Demand demand, int copies) {
    return new Situation(free, holders, changed(arrivals, new Arrival(demand, false), copies));
  }

  Situation withoutArrivals() {
    return new Situation(free, holders, Map.of());
  }

  Situation afterAdmitting(Arrival arrival, Amounts leftFree) {
    return new Situation(
        leftFree, changed(holders, free.plus(leftFree, -1), 1), changed(arrivals, arrival, -1));
  }

  Situation afterTheEndOf(Amounts holder) {
    return new Situation(free.plus(holder, 1), changed(holders, holder, -1), arrivals);
  }

  private static <T> Map<T, Integer> changed(Map<T, Integer> counts, T key, int change) {
    Map<T, Integer> next = new LinkedHashMap<>(counts);
    next.merge(key, change, (count, _) -> count + change == 0 ? null : count + change);
    return next;
  }
}
