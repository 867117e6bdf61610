package io.merapi.engine.numa;

import io.merapi.engine.numa.Demand.Step;
import io.merapi.engine.resource.Amounts;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a pod would be if the kubelet took the pods in flight first. It serves preferences only.
 */
final class Forecast {
  private Forecast() {}

  /** The units that the pod would get, or null if it would not be aligned. */
  static @Nullable Amounts of(Pools pools, Situation situation, Demand demand) {
    Amounts free = situation.free();
    for (Map.Entry<Situation.Arrival, Integer> like : situation.arrivals().entrySet()) {
      Demand earlier = like.getKey().demand();
      for (int count = 0; count < like.getValue(); count++) {
        Amounts left = leftBy(earlier, pools, free);
        if (left == null) {
          left = leftBy(scattered(earlier, pools), pools, free);
        }
        free = left == null ? free : left;
      }
    }
    Amounts left = leftBy(demand, pools, free);
    return left == null ? null : free.plus(left, -1);
  }

  private static @Nullable Amounts leftBy(Demand demand, Pools pools, Amounts free) {
    Admission admission =
        new Admission(pools, new Situation.Arrival(demand, false), free, new Effort(0));
    return admission.run(true) == null ? admission.outcomes().getFirst() : null;
  }

  /** Under {@code best-effort}, what cannot be aligned is admitted all the same. */
  private static Demand scattered(Demand demand, Pools pools) {
    return new Demand(
        demand.steps().stream()
            .map(step -> new Step(step.amounts(), List.of(pools.everywhere()), step.lends(), 0))
            .toList(),
        true);
  }
}
