package io.merapi.kube;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.api.Metadata;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * A JSON merge patch: one request, with no read before it, that leaves all other fields alone. It
 * carries the object's UID, so it never lands on a successor; see {@link Failures#isGone}.
 *
 * <pre>{@code
 * MergePatch.of(pod).set(node, "status", "nominatedNodeName").ifUnchanged().applyToStatus(client);
 * }</pre>
 */
public final class MergePatch<T extends HasMetadata> {
  private static final KubernetesSerialization JSON = Serialization.shared();

  private final T object;
  private final ObjectNode body = JsonMapper.shared().createObjectNode();

  private MergePatch(T object) {
    this.object = object;
  }

  public static <T extends HasMetadata> MergePatch<T> of(T object) {
    return new MergePatch<>(object);
  }

  /** Sets the field at a path. Null removes it, an object is merged into it, a list replaces it. */
  public MergePatch<T> set(@Nullable Object value, String... path) {
    ObjectNode parent = body;
    for (int depth = 0; depth < path.length - 1; depth++) {
      parent = parent.withObjectProperty(path[depth]);
    }
    parent.set(path[path.length - 1], value == null ? body.nullNode() : tree(value));
    return this;
  }

  /** Turns the field from one value into another, removing what only the first has. */
  public MergePatch<T> change(@Nullable Object before, @Nullable Object after, String... path) {
    JsonNode from = before == null ? body.nullNode() : tree(before);
    JsonNode to = after == null ? body.nullNode() : tree(after);
    return from.equals(to) ? this : set(difference(from, to), path);
  }

  /** Gives the annotations of these names the wanted values, and removes those that have none. */
  public MergePatch<T> annotate(List<String> names, Map<String, String> wanted) {
    Map<String, String> present = Metadata.annotations(object);
    names.forEach(
        name -> change(present.get(name), wanted.get(name), "metadata", "annotations", name));
    return this;
  }

  /** Makes the patch fail with a conflict if the object has changed since it was read. */
  public MergePatch<T> ifUnchanged() {
    return set(object.getMetadata().getResourceVersion(), "metadata", "resourceVersion");
  }

  public boolean isEmpty() {
    return body.isEmpty();
  }

  /** Patches the object itself, and returns it as it now is. */
  public T apply(KubernetesClient client) {
    return send(client, "");
  }

  /**
   * Patches the status subresource, and returns the object as it now is. For a custom resource the
   * API server ignores the UID here, and only {@link #ifUnchanged} spares a successor.
   */
  public T applyToStatus(KubernetesClient client) {
    return send(client, "/status");
  }

  /** The request's body. */
  public String toJson() {
    ObjectNode request = body.deepCopy();
    request.withObjectProperty("metadata").put("uid", object.getMetadata().getUid());
    return request.toString();
  }

  private static JsonNode tree(Object value) {
    return JSON.convertValue(value, JsonNode.class);
  }

  private JsonNode difference(JsonNode from, JsonNode to) {
    if (!from.isObject() || !to.isObject()) {
      return to;
    }
    ObjectNode difference = body.objectNode();
    from.propertyNames().stream().filter(name -> !to.has(name)).forEach(difference::putNull);
    to.forEachEntry((name, value) -> {
      if (!value.equals(from.get(name))) {
        difference.set(name, difference(from.path(name), value));
      }
    });
    return difference;
  }

  /** Like a watch's, the object that it returns has no managed fields. */
  private T send(KubernetesClient client, String subresource) {
    String path =
        Requests.pathOf(object.getClass(), object.getMetadata().getNamespace())
            + "/"
            + Requests.encoded(object.getMetadata().getName())
            + subresource;
    byte[] answer =
        Requests.send(
            client, Requests.to(client, path).patch("application/merge-patch+json", toJson()));
    return Serialization.reader().forType(object.getClass()).readValue(answer);
  }
}
