package io.merapi.gpu.host;

import java.nio.charset.StandardCharsets;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.schema.CoreSchema;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Reads YAML and JSON that others wrote. Both throw {@link IllegalArgumentException}, in one line.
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
