package io.merapi.controllers.admission;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.kube.Serialization;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;

/** A JSON Patch. It names single fields, so those that we do not know are never lost. */
final class Patch {
  private static final KubernetesSerialization JSON = Serialization.shared();

  private final JsonNode original;
  private final List<Step> steps = new ArrayList<>();

  /** Adding a field that exists replaces it. */
  record Step(String op, String path, Object value) {}

  Patch(JsonNode original) {
    this.original = original;
  }

  void set(String pointer, Object value) {
    steps.add(new Step("add", pointer, value));
  }

  void setAnnotation(String name, String value) {
    set(JsonPointer.compile("/metadata/annotations").appendProperty(name).toString(), value);
  }

  /** Sets a field that is absent, empty or zero, if there is an object to hold it. */
  void fill(String pointer, @Nullable Object value) {
    Field field = Field.of(pointer, original.at(pointer));
    boolean unset =
        !field.isPresent()
            || (field.value().isValueNode() && List.of("", "0").contains(field.text()));
    if (value != null
        && unset
        && !(field.isPresent() && field.text().equals(value.toString()))
        && original.at(JsonPointer.compile(pointer).head()).isObject()) {
      set(pointer, value);
    }
  }

  boolean isEmpty() {
    return steps.isEmpty();
  }

  String encoded() {
    return Base64.getEncoder().encodeToString(JSON.asJson(steps).getBytes(StandardCharsets.UTF_8));
  }
}
