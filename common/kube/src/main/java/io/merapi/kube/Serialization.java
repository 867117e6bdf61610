package io.merapi.kube;

import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.resource.v1.AllocatedDeviceStatus;
import io.fabric8.kubernetes.api.model.resource.v1.OpaqueDeviceConfiguration;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fabric8.kubernetes.model.jackson.Jackson2JdkTypesModule;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ContainerNode;

/** How a program reads and writes objects. There is one, as learning each type costs time. */
public final class Serialization {
  // The API server's limit for such a field. Neither its nesting nor a number can be longer.
  private static final int MOST_BYTES = 10 * 1024;
  private static final int LEVELS_KEPT = 32;

  private static final String OMITS_MANAGED_FIELDS = "omitsManagedFields";
  private static final AtomicReference<ObjectMapper> MAPPER = new AtomicReference<>();
  private static final KubernetesSerialization SHARED = create();

  private Serialization() {}

  /** Lends its annotation to that setter of ObjectMeta. */
  interface Metadata {
    @JsonDeserialize(using = ManagedFields.class)
    void setManagedFields(List<ManagedFieldsEntry> entries);
  }

  /** They can be half of an object, so a watch passes over them without building them. */
  static final class ManagedFields extends ValueDeserializer<List<ManagedFieldsEntry>> {
    @Override
    public List<ManagedFieldsEntry> deserialize(JsonParser parser, DeserializationContext context) {
      if (context.getAttribute(OMITS_MANAGED_FIELDS) != null) {
        parser.skipChildren();
        return List.of();
      }
      return context.readValue(
          parser,
          context.getTypeFactory().constructCollectionType(List.class, ManagedFieldsEntry.class));
    }
  }

  /**
   * Has those fields of claims and device classes read as a {@link JsonNode} in which the API
   * server takes any JSON. fabric8 would read each as the kind that it names, and one that is no
   * such thing would fail every list that has it.
   */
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
  public static KubernetesSerialization shared() {
    return SHARED;
  }

  /** It leaves out managed fields, and can read one value after another from a stream. */
  static ObjectReader reader() {
    return Objects.requireNonNull(MAPPER.get())
        .reader()
        .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
        .withAttribute(OMITS_MANAGED_FIELDS, true);
  }

  private static KubernetesSerialization create() {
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
            .addMixIn(ObjectMeta.class, Metadata.class)
            .build(),
        true) {
      @Override
      protected ObjectMapper configureMapper(ObjectMapper mapper) {
        ObjectMapper configured = super.configureMapper(mapper);
        MAPPER.set(configured);
        return configured;
      }
    };
  }
}
