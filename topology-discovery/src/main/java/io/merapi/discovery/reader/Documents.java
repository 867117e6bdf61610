package io.merapi.discovery.reader;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
import tools.jackson.databind.node.StringNode;
import tools.jackson.dataformat.yaml.YAMLFactory;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Reads files of Kubernetes objects or of configuration, in JSON or YAML. */
public final class Documents {
  private static final Pattern YAML_KEY =
      Pattern.compile("(apiVersion|kind|items|networkTopology\\w+):");

  /** These are nine tenths of a node, and a large cluster's would not fit the heap. */
  private static final Set<String> BULK = Set.of("status", "managedFields");

  /** How far into a file it looks for a sign of YAML. */
  private static final int START_BYTES = 256 << 10;

  /** Nodes repeat each other's labels, so one copy of each key and value is kept. */
  private final Map<String, StringNode> texts = new HashMap<>();

  private Documents() {}

  /** The file may be far larger than the heap. */
  public static List<JsonNode> read(InputStream file) throws IOException {
    byte[] start = file.readNBytes(START_BYTES);
    InputStream whole = new SequenceInputStream(new ByteArrayInputStream(start), file);
    BufferedReader text = Text.open(new ByteArrayInputStream(start));
    return text.lines().anyMatch(line -> YAML_KEY.matcher(line).lookingAt())
        ? new Documents().yaml(whole)
        : List.of(Json.read(whole, new Documents()::trimmed));
  }

  private List<JsonNode> yaml(InputStream file) throws IOException {
    YAMLMapper mapper =
        new YAMLMapper(
            YAMLFactory.builder()
                .loadSettings(LoadSettings.builder().setCodePointLimit(Integer.MAX_VALUE).build())
                .build());
    try (JsonParser parser = mapper.createParser(Text.open(file))) {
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

  private JsonNode trimmed(JsonParser parser) {
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    if (parser.hasToken(JsonToken.START_OBJECT)) {
      ObjectNode object = nodes.objectNode();
      while (parser.nextToken() == JsonToken.PROPERTY_NAME) {
        String key = parser.currentName();
        parser.nextToken();
        if (BULK.contains(key)) {
          parser.skipChildren();
        } else {
          object.set(shared(key).stringValue(), trimmed(parser));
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
    return parser.hasToken(JsonToken.VALUE_NULL) ? nodes.nullNode() : shared(parser.getString());
  }

  private StringNode shared(String text) {
    return texts.computeIfAbsent(text, JsonNodeFactory.instance::stringNode);
  }
}
