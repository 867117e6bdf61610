package io.merapi.cli.simulation;

import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.Resources;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The free amounts of each node, for {@link Textbook}. It shares no code with the engine. */
final class Floor {
  private final List<String> resources;
  private final long[][] free;

  Floor(List<NodeSpec> nodes) {
    resources =
        nodes.stream()
            .flatMap(node -> node.allocatable().amounts().keySet().stream())
            .distinct()
            .toList();
    free = nodes.stream().map(node -> vectorOf(node.allocatable())).toArray(long[][]::new);
  }

  Floor(Floor other) {
    resources = other.resources;
    free = Stream.of(other.free).map(long[]::clone).toArray(long[][]::new);
  }

  private long[] vectorOf(Resources amounts) {
    return resources.stream().mapToLong(name -> amounts.amounts().getOrDefault(name, 0L)).toArray();
  }

  /** How many such pods there is room for. */
  long roomFor(Resources request) {
    long[] pod = vectorOf(request);
    long room = 0;
    for (long[] node : free) {
      room += roomOn(node, pod);
    }
    return room;
  }

  /** A node for each of so many pods, the tightest first. There must be room. */
  List<Integer> choose(Resources request, int count) {
    return choose(request, count, _ -> 0);
  }

  /** The same, but the nodes of least cost go first. */
  List<Integer> choose(Resources request, int count, ToLongFunction<Integer> cost) {
    long[] pod = vectorOf(request);
    return IntStream.range(0, free.length)
        .filter(node -> roomOn(free[node], pod) > 0)
        .boxed()
        .sorted(Comparator.comparingLong(cost).thenComparingLong(node -> roomOn(free[node], pod)))
        .flatMapToInt(node -> IntStream.generate(() -> node).limit(roomOn(free[node], pod)))
        .limit(count)
        .boxed()
        .toList();
  }

  /**
   * For each node, how many pods of the second kind it could no longer take beside one of the
   * first.
   */
  ToLongFunction<Integer> displacement(Resources request, Resources displaced) {
    long[] pod = vectorOf(request);
    long[] other = vectorOf(displaced);
    return node -> {
      long[] left = free[node].clone();
      Arrays.setAll(left, resource -> left[resource] - pod[resource]);
      return roomOn(free[node], other) - roomOn(left, other);
    };
  }

  /** Takes a pod's amounts from each of these nodes, or with a negative sign gives them back. */
  void take(Resources request, List<Integer> nodes, int sign) {
    long[] pod = vectorOf(request);
    for (int node : nodes) {
      for (int resource = 0; resource < pod.length; resource++) {
        free[node][resource] -= sign * pod[resource];
      }
    }
  }

  private static long roomOn(long[] node, long[] pod) {
    long room = Integer.MAX_VALUE;
    for (int resource = 0; resource < pod.length && room > 0; resource++) {
      room = pod[resource] > 0 ? Math.min(room, node[resource] / pod[resource]) : room;
    }
    return Math.max(0, room);
  }
}
