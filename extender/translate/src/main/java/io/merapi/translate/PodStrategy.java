package io.merapi.translate;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.engine.spec.ResourceStrategy;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The annotations with which a pod overrides {@code resource-strategy-fit}. */
final class PodStrategy {
  private PodStrategy() {}

  /** Null if the pod has none, or none that can be used. */
  static @Nullable ResourceStrategy of(Pod pod, Consumer<String> ignored) {
    String type = Metadata.annotation(pod, Names.STRATEGY_TYPE).orElse("");
    String weights = Metadata.annotation(pod, Names.STRATEGY_WEIGHTS).orElse("");
    if (type.isEmpty() && weights.isEmpty()) {
      return null;
    }
    boolean packs = type.equals("MostAllocated");
    if (!packs && !type.equals("LeastAllocated")) {
      ignored.accept(complaint(Names.STRATEGY_TYPE, "MostAllocated or LeastAllocated"));
      return null;
    }
    ResourceStrategy strategy = parse(weights, packs);
    if (strategy == null) {
      ignored.accept(
          complaint(Names.STRATEGY_WEIGHTS, "whole weights in JSON, such as {\"cpu\": 2}"));
    }
    return strategy;
  }

  private static @Nullable ResourceStrategy parse(String json, boolean packs) {
    JsonNode weights;
    try {
      weights = JsonMapper.shared().readTree(json);
    } catch (JacksonException _) {
      return null;
    }
    Map<String, ResourceStrategy.Aim> aims = new HashMap<>();
    for (Map.Entry<String, JsonNode> entry : weights.properties()) {
      if (!entry.getValue().isInt() || entry.getValue().intValue() < 0) {
        return null;
      }
      aims.put(entry.getKey(), new ResourceStrategy.Aim(packs, entry.getValue().intValue()));
    }
    return weights.isObject() ? new ResourceStrategy(Map.copyOf(aims)) : null;
  }

  private static String complaint(String annotation, String kind) {
    return "the pod's resource strategy is ignored: %s must be %s".formatted(annotation, kind);
  }
}
