package io.merapi.cli.insight;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import io.merapi.cli.document.Json;
import io.merapi.cli.terminal.Table;
import io.merapi.cli.terminal.Terminal;
import io.merapi.cli.terminal.Times;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** GPU-hours, added up by some of queue, namespace and card model. */
public final class GpuHours {
  /** What the rows go by. */
  public enum Key {
    QUEUE,
    NAMESPACE,
    MODEL;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private record Row(List<String> names, double owned, double borrowed, double lost) {
    Row plus(Row other) {
      return new Row(names, owned + other.owned, borrowed + other.borrowed, lost + other.lost);
    }

    List<Double> figures() {
      return List.of(owned + borrowed, owned, borrowed, lost);
    }
  }

  private static final List<String> FIGURES = List.of("total", "owned", "borrowed", "lost");

  private final JsonNode answer;
  private final List<Key> keys;
  private final List<Row> rows;

  public GpuHours(JsonNode answer, List<Key> keys) {
    this.answer = answer;
    this.keys = keys;
    Map<List<String>, Row> sums =
        new TreeMap<>(Comparator.comparing(names -> String.join("\n", names)));
    for (JsonNode row : Json.list(answer, "rows")) {
      List<String> names = keys.stream().map(key -> Json.text(row, key.toString())).toList();
      sums.merge(
          names,
          new Row(
              names,
              Figures.at(row, "ownedGpuHours"),
              Figures.at(row, "borrowedGpuHours"),
              Figures.at(row, "lostGpuHours")),
          Row::plus);
    }
    rows = List.copyOf(sums.values());
  }

  public String table(boolean titled, Times times) {
    Table<Row> table = new Table<>();
    IntStream.range(0, keys.size())
        .forEach(index -> table.extra(keys.get(index).name(), row -> row.names().get(index)));
    IntStream.range(0, FIGURES.size())
        .forEach(index ->
            table.extra(
                FIGURES.get(index).toUpperCase(Locale.ROOT),
                row -> String.format(Locale.ROOT, "%.2f", row.figures().get(index))));
    String heading =
        "GPU-hours from %s to %s%n"
            .formatted(
                times.moment(Json.text(answer, "from")), times.moment(Json.text(answer, "to")));
    return (titled ? heading : "") + table.renderTrimmed(rows, titled);
  }

  public String csv(boolean titled) {
    StringWriter text = new StringWriter();
    try (CsvWriter writer = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(text)) {
      if (titled) {
        writer.writeRecord(
            Stream.of(
                    Stream.of("from", "to"),
                    keys.stream().map(Key::toString),
                    FIGURES.stream().map(name -> name + "_gpu_hours"))
                .flatMap(part -> part)
                .toList());
      }
      for (Row row : rows) {
        writer.writeRecord(
            Stream.of(
                    Stream.of(Json.text(answer, "from"), Json.text(answer, "to")),
                    row.names().stream().map(GpuHours::asText),
                    row.figures().stream()
                        .map(figure -> String.format(Locale.ROOT, "%.4f", figure)))
                .flatMap(part -> part)
                .toList());
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    return text.toString();
  }

  public JsonNode data() {
    ObjectNode data =
        Json.object().put("from", Json.text(answer, "from")).put("to", Json.text(answer, "to"));
    ArrayNode items = data.putArray("rows");
    for (Row row : rows) {
      ObjectNode item = items.addObject();
      IntStream.range(0, keys.size())
          .forEach(index -> item.put(keys.get(index).toString(), row.names().get(index)));
      IntStream.range(0, FIGURES.size())
          .forEach(index -> item.put(FIGURES.get(index) + "GpuHours", row.figures().get(index)));
    }
    return data;
  }

  /** A spreadsheet would run a cell that starts like a formula. */
  private static String asText(String name) {
    String plain = Terminal.plain(name);
    return plain.matches("\\s*[-=+@].*") ? "'" + plain : plain;
  }
}
