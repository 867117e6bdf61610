package io.merapi.translate;

import io.merapi.api.scheduling.QueueSpec;
import io.merapi.engine.spec.NodeGroups;
import io.merapi.engine.spec.Resources;
import io.merapi.translate.claim.Charges;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads a queue's affinity to node groups, and its limits in them. */
final class QueueNodeGroups {
  private static final String EXAMPLE = "{\"h200\": {\"nvidia.com/gpu\": \"8\"}}";
  private static final QueueSpec.NodeGroups NO_GROUPS =
      new QueueSpec.NodeGroups(List.of(), List.of());
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  private QueueNodeGroups() {}

  static NodeGroups of(QueueSpec.@Nullable Affinity affinity, Map<String, Resources> limits) {
    Optional<QueueSpec.Affinity> given = Optional.ofNullable(affinity);
    QueueSpec.NodeGroups sought =
        given.map(QueueSpec.Affinity::nodeGroupAffinity).orElse(NO_GROUPS);
    QueueSpec.NodeGroups shunned =
        given.map(QueueSpec.Affinity::nodeGroupAntiAffinity).orElse(NO_GROUPS);
    return new NodeGroups(
        sought.required(), sought.preferred(), shunned.required(), shunned.preferred(), limits);
  }

  /** Throws an {@link IllegalArgumentException} that names what is wrong. */
  static Map<String, Resources> parseLimits(String json) {
    Map<String, Resources> limits = new TreeMap<>();
    for (Map.Entry<String, JsonNode> group : requireObject(parse(json)).properties()) {
      Map<String, String> quantities = new TreeMap<>();
      for (Map.Entry<String, JsonNode> limit : requireObject(group.getValue()).properties()) {
        JsonNode amount = limit.getValue();
        quantities.put(
            limit.getKey(), amount.isString() ? amount.stringValue() : amount.toString());
      }
      limits.put(group.getKey(), Charges.withPlainNames(ResourceLists.parse(quantities)));
    }
    return Collections.unmodifiableMap(limits);
  }

  private static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (JacksonException failure) {
      throw new IllegalArgumentException(
          "it is not JSON such as %s: %s".formatted(EXAMPLE, failure.getOriginalMessage()),
          failure);
    }
  }

  private static JsonNode requireObject(JsonNode node) {
    if (!node.isObject()) {
      throw new IllegalArgumentException("it must map node groups to amounts, as in " + EXAMPLE);
    }
    return node;
  }
}
