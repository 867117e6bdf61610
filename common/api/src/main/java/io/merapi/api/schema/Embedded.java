package io.merapi.api.schema;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads a Kubernetes type that a custom resource holds as plain JSON. The CRDs leave such a field
 * open, so that it can have the fields of any Kubernetes release. It is read only on demand, so
 * that a bad one cannot stop a watch.
 */
public final class Embedded {
  private static final KubernetesSerialization JSON = new KubernetesSerialization();

  private Embedded() {}

  /** A field of the wrong type. */
  public static final class Unreadable extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    private final String path;

    /** It has no cause, as Jackson's message quotes the value, which may be a secret. */
    Unreadable(String path) {
      super(path + " has a value of the wrong type");
      this.path = path;
    }

    /** Within the embedded object, such as {@code .spec.containers[0].args}. */
    public String path() {
      return path;
    }
  }

  /** An absent object reads as an empty one. */
  public static <T> T read(@Nullable ObjectNode json, Class<T> type) {
    try {
      return JSON.convertValue(json == null ? JsonNodeFactory.instance.objectNode() : json, type);
    } catch (IllegalArgumentException wrapped) {
      if (!(wrapped.getCause() instanceof JacksonException failure)) {
        throw wrapped;
      }
      throw new Unreadable(
          failure.getPath().stream()
              .map(step ->
                  step.getPropertyName() == null
                      ? "[" + step.getIndex() + "]"
                      : "." + step.getPropertyName())
              .collect(Collectors.joining()));
    }
  }
}
