package io.merapi.cli.report;

import io.merapi.cli.document.Json;
import io.merapi.cli.simulation.Fate;
import io.merapi.cli.simulation.Outcome;
import io.merapi.cli.terminal.Table;
import io.merapi.cli.terminal.Terminal;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a simulation gives on the standard output.
 *
 * @param results the first, and any that it is compared with
 * @param unusableRows of the trace, by words that can follow "3 rows"
 */
public record Summary(
    int nodes, double gpus, Map<String, Integer> unusableRows, List<Result> results) {
  private static final int MOST_LISTED = 20;

  public JsonNode data() {
    ObjectNode data = Json.object().put("nodes", nodes).put("gpus", Math.round(gpus));
    data.put("unusableRows", unusableRows.values().stream().mapToInt(count -> count).sum());
    data.setAll(dataOf(results.getFirst()));
    ArrayNode others = data.putArray("comparedWith");
    results.stream().skip(1).forEach(result -> others.add(dataOf(result)));
    return data;
  }

  public String text() {
    List<List<Figures.Figure>> columns =
        results.stream().map(result -> Figures.of(result.outcome())).toList();
    Table<Integer> table =
        new Table<Integer>()
            .fitted(
                "%d nodes, %.0f GPUs".formatted(nodes, gpus),
                3,
                row -> columns.getFirst().get(row).title());
    for (int index = 0; index < results.size(); index++) {
      List<Figures.Figure> column = columns.get(index);
      table.fitted(
          Terminal.plain(results.get(index).scheduler()), 3, row -> column.get(row).text());
    }
    StringBuilder text =
        new StringBuilder(
            table.render(IntStream.range(0, columns.getFirst().size()).boxed().toList(), true));
    for (Result result : results) {
      List<Fate> left = neverStarted(result);
      if (!left.isEmpty()) {
        text.append("\nNever started, under %s:\n".formatted(Terminal.plain(result.scheduler())));
        left.stream()
            .limit(MOST_LISTED)
            .forEach(fate ->
                text.append(Terminal.plain("  " + fate.name() + ": " + fate.reason()))
                    .append('\n'));
        text.append(
            left.size() > MOST_LISTED
                ? "  and %d more\n".formatted(left.size() - MOST_LISTED)
                : "");
      }
    }
    return text.toString();
  }

  static List<Fate> neverStarted(Result result) {
    return result.outcome() instanceof Outcome.Replayed replayed
        ? replayed.fates().stream().filter(fate -> fate.startedAt() == null).toList()
        : List.of();
  }

  private static ObjectNode dataOf(Result result) {
    ObjectNode data = Json.object().put("scheduler", result.scheduler());
    Figures.of(result.outcome()).forEach(figure -> data.put(figure.key(), figure.rounded()));
    if (result.outcome() instanceof Outcome.Replayed) {
      ArrayNode left = data.putArray("neverStarted");
      neverStarted(result).stream()
          .limit(MOST_LISTED)
          .forEach(fate -> left.addObject().put("name", fate.name()).put("reason", fate.reason()));
    }
    return data;
  }
}
