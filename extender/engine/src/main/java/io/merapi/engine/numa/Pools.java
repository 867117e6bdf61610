package io.merapi.engine.numa;

import io.merapi.engine.resource.Amounts;
import io.merapi.engine.spec.NumaLayout.Pool;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Arithmetic on the pools of one layout. Its vectors have a position for each pool. */
final class Pools {
  private final List<Pool> pools;
  private final Map<String, List<Integer>> byResource;
  private final Amounts sizes;
  private final Amounts usable;
  private final int everywhere;
  private final boolean overlap;

  Pools(List<Pool> pools) {
    this.pools = pools;
    byResource =
        IntStream.range(0, pools.size())
            .boxed()
            .collect(Collectors.groupingBy(pool -> pools.get(pool).resource()));
    sizes = vectorOf(pools.stream().map(Pool::size).toList());
    usable = vectorOf(pools.stream().map(Pool::usable).toList());
    everywhere = pools.stream().mapToInt(Pool::numaNodes).reduce(0, (all, some) -> all | some);
    overlap = pools.stream().anyMatch(pool -> Integer.bitCount(pool.numaNodes()) > 1);
  }

  static Amounts vectorOf(List<Integer> units) {
    Amounts vector = Amounts.NONE;
    for (int pool = units.size() - 1; pool >= 0; pool--) {
      vector = vector.raisedTo(pool, units.get(pool));
    }
    return vector;
  }

  Amounts sizes() {
    return sizes;
  }

  Amounts usable() {
    return usable;
  }

  /** The set of all NUMA nodes. */
  int everywhere() {
    return everywhere;
  }

  /** Whether any device belongs to several NUMA nodes. */
  boolean overlap() {
    return overlap;
  }

  IntStream sets() {
    return IntStream.rangeClosed(1, everywhere).filter(set -> (set & ~everywhere) == 0);
  }

  /** The most of a resource that any 0, 1, 2 and so on NUMA nodes have between them. */
  long[] mostByWidth(String resource) {
    long[] most = new long[Integer.bitCount(everywhere) + 1];
    sets()
        .forEach(set -> {
          int width = Integer.bitCount(set);
          most[width] = Math.max(most[width], count(sizes, resource, set));
        });
    return most;
  }

  List<Integer> of(String resource) {
    return byResource.getOrDefault(resource, List.of());
  }

  List<Integer> of(String resource, int set) {
    return of(resource).stream().filter(pool -> isIn(pool, set)).toList();
  }

  long count(Amounts units, String resource, int set) {
    long count = 0;
    for (int pool : of(resource)) {
      count += isIn(pool, set) ? units.get(pool) : 0;
    }
    return count;
  }

  boolean have(Amounts units, Map<String, Integer> amounts, int set) {
    return amounts.entrySet().stream()
        .allMatch(amount -> count(units, amount.getKey(), set) >= amount.getValue());
  }

  /** The NUMA nodes on which these units have some of the resources that pass the test. */
  int numaNodesOf(Amounts units, Predicate<String> counted) {
    int set = 0;
    for (int pool = 0; pool < units.size(); pool++) {
      if (units.get(pool) > 0 && counted.test(pools.get(pool).resource())) {
        set |= pools.get(pool).numaNodes();
      }
    }
    return set;
  }

  private boolean isIn(int pool, int set) {
    return (pools.get(pool).numaNodes() & set) != 0;
  }
}
