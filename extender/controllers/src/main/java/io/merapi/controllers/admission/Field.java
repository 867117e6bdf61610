package io.merapi.controllers.admission;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * A place in a JSON document, with its path. Whatever is absent or of another type reads as empty.
 */
record Field(String path, JsonNode value) {
  static Field of(String path, @Nullable JsonNode value) {
    return new Field(path, value == null ? MissingNode.getInstance() : value);
  }

  /** The path of one annotation. */
  static String annotation(String name) {
    return "metadata.annotations[" + name + "]";
  }

  Field at(String name) {
    return new Field(path.isEmpty() ? name : path + "." + name, value.path(name));
  }

  /** The same, in a map whose keys are not field names. */
  Field entry(String key) {
    return new Field(path + "[" + key + "]", value.path(key));
  }

  Field item(int index) {
    return new Field(path + "[" + index + "]", value.path(index));
  }

  List<Field> items() {
    return IntStream.range(0, value.isArray() ? value.size() : 0).mapToObj(this::item).toList();
  }

  List<String> keys() {
    return List.copyOf(value.propertyNames());
  }

  boolean isPresent() {
    return !value.isMissingNode() && !value.isNull();
  }

  String text() {
    return isPresent() && value.isValueNode() ? value.asString() : "";
  }
}
