package io.merapi.gpu.host;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Consumer;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.schema.CoreSchema;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads YAML and JSON. For text that others wrote, it throws {@link IllegalArgumentException}, in
 * one line.
 */
public final class Documents {
  private Documents() {}

  public static JsonNode yaml(String text) {
    try {
      Object document =
          new Load(LoadSettings.builder().setSchema(new CoreSchema()).build()).loadFromString(text);
      return JsonMapper.shared().valueToTree(document);
    } catch (MarkedYamlEngineException failure) {
      String place =
          failure.getProblemMark().map(mark -> "line " + (mark.getLine() + 1) + ": ").orElse("");
      throw new IllegalArgumentException(
          "it is not YAML: " + place + failure.getProblem(), failure);
    } catch (YamlEngineException | JacksonException failure) {
      throw new IllegalArgumentException(
          "it is not YAML: " + String.valueOf(failure.getMessage()).replaceAll("\\s+", " "),
          failure);
    }
  }

  /**
   * Reads a record of our own, which must have every field.
   *
   * @param complete adds those that may be left out
   * @throws JacksonException if the file is absent or damaged
   */
  public static <T> T stored(Path file, Class<T> type, Consumer<ObjectNode> complete) {
    ObjectNode tree =
        Objects.requireNonNullElseGet(
            JsonMapper.shared().readValue(file, ObjectNode.class),
            JsonMapper.shared()::createObjectNode);
    complete.accept(tree);
    return JsonMapper.shared()
        .readerFor(type)
        .with(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
        .readValue(tree);
  }

  public static JsonNode json(String text) {
    try {
      // Jackson skips a byte-order mark in bytes, but not in text.
      return JsonMapper.shared().readTree(text.getBytes(StandardCharsets.UTF_8));
    } catch (JacksonException failure) {
      String place =
          failure.getLocation() == null ? "" : "line " + failure.getLocation().getLineNr() + ": ";
      throw new IllegalArgumentException(
          "it is not JSON: " + place + failure.getOriginalMessage(), failure);
    }
  }
}
