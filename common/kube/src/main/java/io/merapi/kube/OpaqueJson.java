package io.merapi.kube;

import io.fabric8.kubernetes.api.model.resource.v1.AllocatedDeviceStatus;
import io.fabric8.kubernetes.api.model.resource.v1.OpaqueDeviceConfiguration;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fabric8.kubernetes.model.jackson.Jackson2JdkTypesModule;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ContainerNode;

/**
 * Reads as a {@link JsonNode} those fields of claims and device classes in which the API server
 * takes any JSON. fabric8 would read each as the kind that it names, and one that is no such thing
 * would fail every list that has it.
 */
public final class OpaqueJson {
  // The API server's limit for such a field. Neither its nesting nor a number can be longer.
  private static final int MOST_BYTES = 10 * 1024;
  private static final int LEVELS_KEPT = 32;

  private OpaqueJson() {}

  /** Lends its annotations to fabric8's setters of the same names. */
  interface Setters {
    @JsonDeserialize(using = Shallow.class)
    void setParameters(Object parameters);

    @JsonDeserialize(using = Shallow.class)
    void setData(Object data);
  }

  /** Empties what lies too deep, because comparing trees recurses. Nothing writes them back. */
  static final class Shallow extends ValueDeserializer<JsonNode> {
    @Override
    public JsonNode deserialize(JsonParser parser, DeserializationContext context) {
      JsonNode tree = context.readTree(parser);
      prune(tree, LEVELS_KEPT);
      return tree;
    }

    private static void prune(JsonNode node, int levels) {
      if (levels == 0 && node instanceof ContainerNode<?> container) {
        container.removeAll();
      }
      node.forEach(child -> prune(child, levels - 1));
    }
  }

  /** In all else it is fabric8's default. */
  public static KubernetesSerialization serialization() {
    StreamReadConstraints limits =
        StreamReadConstraints.builder()
            .maxNestingDepth(MOST_BYTES)
            .maxNumberLength(MOST_BYTES)
            .build();
    return new KubernetesSerialization(
        JsonMapper.builder(
                JsonFactory.builderWithJackson2Defaults().streamReadConstraints(limits).build())
            .configureForJackson2()
            .addModule(new Jackson2JdkTypesModule())
            .addMixIn(OpaqueDeviceConfiguration.class, Setters.class)
            .addMixIn(AllocatedDeviceStatus.class, Setters.class)
            .build(),
        true);
  }
}
