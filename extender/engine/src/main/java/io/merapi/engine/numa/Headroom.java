package io.merapi.engine.numa;

import io.merapi.engine.numa.Demand.Step;
import io.merapi.engine.resource.Amounts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Proves most situations safe by counting, without a search. If each choice is of one NUMA node, it
 * fails only when the other choices have filled all that would do, and they may be too few for
 * that. For like pods of one container the count is exact.
 */
final class Headroom {
  private record Like(Step step, int count) {}

  private final Pools pools;
  private final Amounts free;
  private final List<Like> steps;

  private Headroom(Pools pools, Amounts free, List<Like> steps) {
    this.pools = pools;
    this.free = free;
    this.steps = steps;
  }

  static boolean suffices(Pools pools, Situation situation) {
    Map<Step, Integer> counts = new LinkedHashMap<>();
    for (Map.Entry<Situation.Arrival, Integer> like : situation.arrivals().entrySet()) {
      Demand demand = like.getKey().demand();
      if (pools.overlap()
          || demand.isChained()
          || !demand.steps().stream().allMatch(Step::isNarrow)) {
        return false;
      }
      demand.steps().forEach(step -> counts.merge(step, like.getValue(), Integer::sum));
    }
    List<Like> steps = new ArrayList<>();
    counts.forEach((step, count) -> steps.add(new Like(step, count)));
    Headroom headroom = new Headroom(pools, situation.free(), steps);
    return IntStream.range(0, steps.size()).allMatch(headroom::cannotBeShutOut);
  }

  private boolean cannotBeShutOut(int position) {
    Step step = steps.get(position).step();
    List<Like> others = new ArrayList<>(steps);
    others.set(position, new Like(step, steps.get(position).count() - 1));
    long needed = 0;
    for (int set : step.sets()) {
      long fewest = Integer.MAX_VALUE;
      for (String resource : step.amounts().keySet()) {
        long slack = pools.count(free, resource, set) - step.amountOf(resource);
        fewest = Math.min(fewest, fewestToExceed(slack, resource, others));
      }
      needed += fewest;
    }
    return needed > others.stream().mapToLong(Like::count).sum();
  }

  private static long fewestToExceed(long slack, String resource, List<Like> others) {
    others.sort(Comparator.comparingInt(like -> -like.step().mostOf(resource)));
    long left = slack;
    long count = 0;
    for (Like like : others) {
      int each = like.step().mostOf(resource);
      if (left >= 0 && each > 0) {
        long taken = Math.min(like.count(), left / each + 1);
        count += taken;
        left -= taken * each;
      }
    }
    return left < 0 ? count : Integer.MAX_VALUE;
  }
}
