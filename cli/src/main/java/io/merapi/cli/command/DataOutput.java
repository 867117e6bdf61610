package io.merapi.cli.command;

import io.merapi.cli.document.Json;
import io.merapi.cli.document.YamlWriter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** The flag that asks for data in place of words. */
final class DataOutput {
  enum Format {
    JSON,
    YAML;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "One of ${COMPLETION-CANDIDATES}.")
  @Nullable Format format;

  boolean isData() {
    return format != null;
  }

  String of(JsonNode data) {
    return format == Format.YAML ? YamlWriter.write(data) : Json.pretty(data);
  }
}
