package io.merapi.cli.command;

import io.merapi.cli.client.Kind;
import io.merapi.cli.document.Json;
import io.merapi.cli.document.YamlWriter;
import io.merapi.cli.terminal.Table;
import io.merapi.cli.terminal.Terminal;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The flags that choose how objects are shown. */
final class Output {
  enum Format {
    JSON,
    YAML,
    WIDE,
    NAME;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Option(
      names = {"-o", "--output", "--format"},
      paramLabel = "FORMAT",
      description = "One of ${COMPLETION-CANDIDATES}.")
  @Nullable Format format;

  @Option(names = "--no-headers", description = "Leave out a table's titles.")
  boolean untitled;

  boolean isWide() {
    return format == Format.WIDE;
  }

  /** Whether the objects themselves are wanted, and no table or description of them. */
  boolean isData() {
    return format != null && !isWide();
  }

  void warnOfNoTable(Terminal terminal) {
    if (isWide() || untitled) {
      terminal.warn("-o wide and --no-headers have no effect, as this prints no table");
    }
  }

  void one(Terminal terminal, Kind kind, JsonNode object, Table<JsonNode> table) {
    terminal.print(isData() ? data(kind, object) : table.render(List.of(object), !untitled));
  }

  void many(Terminal terminal, Kind kind, List<JsonNode> objects, Table<JsonNode> table) {
    if (isData()) {
      terminal.print(data(kind, objects));
    } else {
      table(terminal, objects, table);
    }
  }

  <T> void table(Terminal terminal, List<T> rows, Table<T> table) {
    if (!rows.isEmpty()) {
      terminal.print(table.render(rows, !untitled));
    } else if (!untitled) {
      terminal.println("No resources found");
    }
  }

  String data(Kind kind, JsonNode object) {
    return format == Format.NAME
        ? kind.qualified() + "/" + Json.name(object) + "\n"
        : document(tidy(object));
  }

  String data(Kind kind, List<JsonNode> objects) {
    if (format == Format.NAME) {
      return objects.stream().map(object -> data(kind, object)).collect(Collectors.joining());
    }
    ObjectNode list = Json.object().put("apiVersion", "v1");
    list.putArray("items").addAll(objects.stream().map(Output::tidy).toList());
    return document(list.put("kind", "List"));
  }

  private String document(JsonNode content) {
    return format == Format.JSON ? Json.pretty(content) : YamlWriter.write(content);
  }

  private static JsonNode tidy(JsonNode object) {
    if (object.path("metadata") instanceof ObjectNode metadata) {
      metadata.remove("managedFields");
    }
    return object;
  }
}
