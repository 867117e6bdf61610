package io.merapi.translate.configuration;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads {@code binpack}, as each resource's weight in node choice. */
final class BinpackPlugin {
  private static final String RESOURCE_WEIGHT_PREFIX = "binpack.resources.";

  private BinpackPlugin() {}

  static Map<String, Integer> read(Reading reading) {
    return reading
        .takePlugin("binpack")
        .map(plugin -> takeWeights(plugin.arguments(), reading))
        .orElse(Map.of());
  }

  private static Map<String, Integer> takeWeights(Settings arguments, Reading reading) {
    Map<String, Integer> weights = new HashMap<>();
    for (String resource : List.of("cpu", "memory")) {
      arguments.take("binpack." + resource).ifPresent(it -> weights.put(resource, it.weight()));
    }
    for (String resource :
        arguments.take("binpack.resources").map(Field::names).orElse(List.of())) {
      weights.put(
          resource, arguments.take(RESOURCE_WEIGHT_PREFIX + resource).map(Field::weight).orElse(1));
    }
    for (String key : arguments.left()) {
      if (key.startsWith(RESOURCE_WEIGHT_PREFIX)) {
        var _ = arguments.take(key);
        reading.warn("%s is ignored, as binpack.resources does not list it".formatted(key));
      }
    }
    // It weighs packing against other scores. There are none, so any weight above zero is alike.
    if (arguments.peek("binpack.weight").filter(it -> it.weight() > 0).isPresent()) {
      var _ = arguments.take("binpack.weight");
    }
    return Map.copyOf(weights);
  }
}
