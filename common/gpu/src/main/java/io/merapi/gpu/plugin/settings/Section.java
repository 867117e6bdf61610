package io.merapi.gpu.plugin.settings;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** A mapping in a ConfigMap, which remembers the keys that nobody has asked for. */
final class Section {
  private final String path;
  private final Map<String, Map.Entry<String, JsonNode>> unread = new LinkedHashMap<>();

  /** Keys match whatever their case, as they do for Go's JSON reader. */
  Section(String path, JsonNode mapping) {
    this.path = path;
    if (!mapping.isObject() && !isAbsent(mapping)) {
      throw new IllegalArgumentException(
          (path.isEmpty() ? "it" : path) + " is not a mapping of keys to values");
    }
    mapping
        .properties()
        .forEach(entry -> unread.put(entry.getKey().toLowerCase(Locale.ROOT), entry));
  }

  boolean isEmpty() {
    return unread.isEmpty();
  }

  Section section(String key) {
    return new Section(name(key), take(key));
  }

  List<JsonNode> list(String key) {
    JsonNode value = take(key);
    require(value.isArray() || isAbsent(value), key, value, "a list");
    return value.valueStream().toList();
  }

  /** The mappings in a list. */
  List<Section> sections(String key) {
    List<JsonNode> entries = list(key);
    return IntStream.range(0, entries.size())
        .mapToObj(at -> new Section(name(key) + "[" + at + "]", entries.get(at)))
        .toList();
  }

  String text(String key, String otherwise, String pattern, String expected) {
    JsonNode value = take(key);
    if (isAbsent(value) || (value.isString() && value.asString().isEmpty())) {
      return otherwise;
    }
    require(value.isString() && value.asString().matches(pattern), key, value, expected);
    return value.asString();
  }

  /** Zero, too, gives {@code otherwise}: Volcano cannot tell it from an omitted value. */
  int count(String key, int otherwise, int most) {
    JsonNode value = take(key);
    double count = number(key, value, most);
    require(count == Math.rint(count), key, value, "a whole number");
    return count == 0 ? otherwise : (int) count;
  }

  /** A factor such as 1.5, as a percentage. */
  int percent(String key, int otherwise, int mostFactor) {
    double factor = number(key, take(key), mostFactor);
    return factor == 0 ? otherwise : (int) Math.max(1, Math.round(factor * 100));
  }

  /** Passes over a key whose value asks for what happens anyway. */
  void accept(String key, String neutral) {
    Map.Entry<String, JsonNode> entry = unread.get(key.toLowerCase(Locale.ROOT));
    if (entry != null && entry.getValue().toString().replaceAll("\"|\\.0$", "").equals(neutral)) {
      unread.remove(key.toLowerCase(Locale.ROOT));
    }
  }

  /** The full names of the keys that are left. */
  List<String> unread() {
    return unread.values().stream().map(entry -> name(entry.getKey())).toList();
  }

  void require(boolean holds, String key, JsonNode value, String expected) {
    if (!holds) {
      throw new IllegalArgumentException(
          "%s is %.60s, not %s".formatted(name(key), value, expected));
    }
  }

  void require(boolean holds, String key) {
    if (!holds) {
      throw new IllegalArgumentException(name(key) + " is missing or empty");
    }
  }

  private double number(String key, JsonNode value, int most) {
    if (isAbsent(value)) {
      return 0;
    }
    require(
        value.isNumber() && value.asDouble() >= 0 && value.asDouble() <= most,
        key,
        value,
        "a number from 0 to " + most + ", without quotes");
    return value.asDouble();
  }

  private JsonNode take(String key) {
    Map.Entry<String, JsonNode> entry = unread.remove(key.toLowerCase(Locale.ROOT));
    return entry == null ? MissingNode.getInstance() : entry.getValue();
  }

  private String name(String key) {
    return path.isEmpty() ? key : path + "." + key;
  }

  private static boolean isAbsent(JsonNode value) {
    return value.isMissingNode() || value.isNull();
  }
}
