package io.merapi.gpu.mig;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A card after reconciling. Each wanted order is among either the instances or the failures.
 *
 * @param layout present if MIG is on
 */
public record CardState(
    Mode mode,
    Optional<Layout> layout,
    Map<Order, Instance> instances,
    Map<Order, MigException> failures,
    List<Obstacle> obstacles) {
  /** The memory slices that no order can have for now. */
  public SortedSet<Integer> blockedSlices() {
    return obstacles.stream()
        .flatMap(obstacle ->
            IntStream.range(obstacle.start(), obstacle.start() + obstacle.size()).boxed())
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
