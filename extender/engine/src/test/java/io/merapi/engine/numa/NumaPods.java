package io.merapi.engine.numa;

import io.merapi.engine.spec.NumaWish;
import io.merapi.engine.world.PodDraft;
import io.merapi.engine.world.Shorthand;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes pods from such words as {@code init cpu=1; cpu=4,gpu=1}. All their CPUs are exclusive. */
final class NumaPods {
  private static final String INIT = "init ";

  private NumaPods() {}

  static NumaWish wish(String containers) {
    return new NumaWish(
        Stream.of(containers.split("; "))
            .map(text ->
                new NumaWish.Container(amounts(text.replace(INIT, "")), text.startsWith(INIT)))
            .toList(),
        null);
  }

  static PodDraft pod(String containers) {
    NumaWish wish = wish(containers);
    return PodDraft.pod(words(peakOf(wish))).aligning(wish);
  }

  /** The most that its containers need at one time. */
  static Map<String, Integer> peakOf(NumaWish wish) {
    Map<String, Integer> peak = new TreeMap<>();
    List<NumaWish.Container> all = wish.containers();
    for (int last = 0; last < all.size(); last++) {
      Map<String, Integer> running = new HashMap<>(all.get(last).amounts());
      all.subList(0, last).stream()
          .filter(earlier -> !earlier.lends())
          .forEach(earlier ->
              earlier.amounts().forEach((name, n) -> running.merge(name, n, Integer::sum)));
      running.forEach((name, amount) -> peak.merge(name, amount, Math::max));
    }
    return peak;
  }

  static Map<String, Integer> amounts(String text) {
    Map<String, Integer> amounts = new TreeMap<>();
    Shorthand.labels(text)
        .forEach((name, amount) ->
            amounts.put(name.equals("gpu") ? Shorthand.GPU : name, Integer.valueOf(amount)));
    return amounts;
  }

  static String words(Map<String, ? extends Number> amounts) {
    return amounts.entrySet().stream().map(Object::toString).collect(Collectors.joining(","));
  }
}
