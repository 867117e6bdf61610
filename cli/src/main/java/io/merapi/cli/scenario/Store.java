package io.merapi.cli.scenario;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.schema.Absent;
import io.merapi.api.schema.Int32;
import io.merapi.cli.scenario.Documents.Document;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.ContextAttributes;
import tools.jackson.databind.json.JsonMapper;

/**
 * The objects of some manifests, as the API server would store them. A later one replaces its like.
 */
final class Store {
  private final KubernetesSerialization serialization =
      new KubernetesSerialization(
          JsonMapper.builder()
              .configureForJackson2()
              .defaultAttributes(
                  ContextAttributes.getEmpty().withSharedAttribute(Int32.UNCHECKED_SOURCE, true))
              .build(),
          false);
  private final Map<String, HasMetadata> objects = new LinkedHashMap<>();

  <T> T read(Document document, JsonNode part, Class<T> type) {
    try {
      return serialization.convertValue(part, type);
    } catch (RuntimeException unreadable) {
      throw document.fault(causeOf(unreadable));
    }
  }

  void put(HasMetadata object) {
    ObjectMeta metadata = object.getMetadata();
    if (object instanceof Namespaced && isAbsent(metadata.getNamespace())) {
      metadata.setNamespace("default");
    }
    if (isAbsent(metadata.getName())) {
      metadata.setName(
          Objects.requireNonNullElse(metadata.getGenerateName(), "unnamed-") + objects.size());
    }
    if (isAbsent(metadata.getUid())) {
      metadata.setUid("uid-" + objects.size() + "-" + metadata.getName());
    }
    if (object instanceof Node node
        && node.getStatus() != null
        && Absent.asEmpty(node.getStatus().getAllocatable()).isEmpty()) {
      node.getStatus().setAllocatable(node.getStatus().getCapacity());
    }
    objects.put(keyOf(object.getClass(), metadata.getNamespace(), metadata.getName()), object);
  }

  void addQueueIfAbsent(String name) {
    if (find(Queue.class, null, name).isEmpty()) {
      Queue queue = new Queue();
      queue.setMetadata(new ObjectMetaBuilder().withName(name).build());
      put(queue);
    }
  }

  <T extends HasMetadata> Optional<T> find(Class<T> type, @Nullable String namespace, String name) {
    return Optional.ofNullable(objects.get(keyOf(type, namespace, name))).map(type::cast);
  }

  <T extends HasMetadata> List<T> all(Class<T> type) {
    return objects.values().stream().filter(type::isInstance).map(type::cast).toList();
  }

  void remove(Pod pod) {
    objects.remove(keyOf(Pod.class, pod.getMetadata().getNamespace(), pod.getMetadata().getName()));
  }

  JsonNode treeOf(HasMetadata object) {
    return serialization.convertValue(object, JsonNode.class);
  }

  Pod copyOf(Pod pod) {
    return serialization.clone(pod);
  }

  static String titleOf(HasMetadata object) {
    String namespace = object.getMetadata().getNamespace();
    return object.getKind()
        + " "
        + (namespace == null ? "" : namespace + "/")
        + object.getMetadata().getName();
  }

  /** Jackson adds the Java types that it went through, which mean nothing to the file's author. */
  static String causeOf(RuntimeException failure) {
    Throwable root = Objects.requireNonNullElse(failure.getCause(), failure);
    if (!((failure instanceof JacksonException ? failure : root)
        instanceof JacksonException jackson)) {
      return String.valueOf(failure.getMessage());
    }
    String field =
        jackson.getPath().stream()
            .map(step ->
                step.getPropertyName() == null
                    ? "[" + step.getIndex() + "]"
                    : "." + step.getPropertyName())
            .collect(Collectors.joining());
    return field.replaceFirst("^\\.", "") + " has a value of the wrong kind";
  }

  private static boolean isAbsent(@Nullable String text) {
    return text == null || text.isEmpty();
  }

  private static String keyOf(Class<?> type, @Nullable String namespace, String name) {
    return type.getName()
        + " "
        + (Namespaced.class.isAssignableFrom(type) ? namespace : "")
        + " "
        + name;
  }
}
