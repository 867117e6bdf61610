package io.merapi.discovery.reader;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLFactory;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Reads files of Kubernetes objects or of configuration, in JSON or YAML. */
public final class Documents {
  private static final Pattern YAML_KEY =
      Pattern.compile("(apiVersion|kind|items|networkTopology\\w+):");

  /** These are nine tenths of a node, and a large cluster's would not fit the heap. */
  private static final Set<String> BULK = Set.of("status", "managedFields");

  private Documents() {}

  public static List<JsonNode> read(byte[] file) throws IOException {
    BufferedReader text = Text.open(new ByteArrayInputStream(file));
    if (text.lines().noneMatch(line -> YAML_KEY.matcher(line).lookingAt())) {
      return List.of(Json.read(new ByteArrayInputStream(file), Documents::trimmed));
    }
    YAMLMapper mapper =
        new YAMLMapper(
            YAMLFactory.builder()
                .loadSettings(LoadSettings.builder().setCodePointLimit(Integer.MAX_VALUE).build())
                .build());
    try (JsonParser parser = mapper.createParser(Text.open(new ByteArrayInputStream(file)))) {
      List<JsonNode> documents = new ArrayList<>();
      while (parser.nextToken() != null) {
        documents.add(trimmed(parser));
      }
      return documents;
    } catch (JacksonException failure) {
      throw new BadInputException(
          "the YAML is damaged: "
              + String.valueOf(failure.getOriginalMessage()).replaceAll("\\s+", " "));
    }
  }

  private static JsonNode trimmed(JsonParser parser) {
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    if (parser.hasToken(JsonToken.START_OBJECT)) {
      ObjectNode object = nodes.objectNode();
      while (parser.nextToken() == JsonToken.PROPERTY_NAME) {
        String key = parser.currentName();
        parser.nextToken();
        if (BULK.contains(key)) {
          parser.skipChildren();
        } else {
          object.set(key, trimmed(parser));
        }
      }
      return object;
    }
    if (parser.hasToken(JsonToken.START_ARRAY)) {
      ArrayNode array = nodes.arrayNode();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        array.add(trimmed(parser));
      }
      return array;
    }
    // As text, or a label such as 010 or 1.10 would change.
    return parser.hasToken(JsonToken.VALUE_NULL)
        ? nodes.nullNode()
        : nodes.stringNode(parser.getString());
  }
}
