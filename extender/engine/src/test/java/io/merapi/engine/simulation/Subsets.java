package io.merapi.engine.simulation;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Every way to take one or more of a few things. */
final class Subsets {
  private Subsets() {}

  static <T> Stream<List<T>> of(List<T> all) {
    return IntStream.range(1, 1 << all.size())
        .mapToObj(bits ->
            IntStream.range(0, all.size())
                .filter(index -> (bits >> index) % 2 == 1)
                .mapToObj(all::get)
                .toList());
  }
}
