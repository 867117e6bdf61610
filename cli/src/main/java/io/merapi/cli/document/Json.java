package io.merapi.cli.document;

import java.util.List;
import java.util.stream.Collectors;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Reads trees leniently: a field that is absent or of another type is empty, or zero. */
public final class Json {
  private Json() {}

  public static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  public static String text(JsonNode node, String... path) {
    JsonNode value = at(node, path);
    return value.isValueNode() && !value.isNull() ? value.asString() : "";
  }

  public static long number(JsonNode node, String... path) {
    JsonNode value = at(node, path);
    return value.isIntegralNumber() ? value.longValue(0) : 0;
  }

  public static List<JsonNode> list(JsonNode node, String... path) {
    JsonNode value = at(node, path);
    return value.isArray() ? List.copyOf(value.values()) : List.of();
  }

  public static String name(JsonNode object) {
    return text(object, "metadata", "name");
  }

  public static String namespace(JsonNode object) {
    return text(object, "metadata", "namespace");
  }

  public static String uid(JsonNode object) {
    return text(object, "metadata", "uid");
  }

  public static String created(JsonNode object) {
    return text(object, "metadata", "creationTimestamp");
  }

  public static String label(JsonNode object, String key) {
    return text(object, "metadata", "labels", key);
  }

  public static String annotation(JsonNode object, String key) {
    return text(object, "metadata", "annotations", key);
  }

  /** A map of plain values, as {@code cpu=2,memory=1Gi}. */
  public static String pairs(JsonNode node, String... path) {
    return at(node, path).properties().stream()
        .map(pair -> pair.getKey() + "=" + text(pair.getValue()))
        .collect(Collectors.joining(","));
  }

  public static String pretty(JsonNode node) {
    var indenter = new DefaultIndenter("  ", "\n");
    var separators =
        Separators.createDefaultInstance()
            .withObjectNameValueSpacing(Separators.Spacing.AFTER)
            .withObjectEmptySeparator("")
            .withArrayEmptySeparator("");
    var printer =
        new DefaultPrettyPrinter(separators)
            .withObjectIndenter(indenter)
            .withArrayIndenter(indenter);
    return JsonMapper.shared().writer().with(printer).writeValueAsString(node) + "\n";
  }

  private static JsonNode at(JsonNode node, String[] path) {
    JsonNode found = node;
    for (String field : path) {
      found = found.path(field);
    }
    return found;
  }
}
