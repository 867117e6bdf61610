package io.merapi.cli.insight;

import io.merapi.cli.document.Json;
import io.merapi.cli.terminal.Terminal;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** A headline, and labelled lines below it. An empty value has no line. */
final class Page {
  private static final int LABEL_WIDTH = 18;

  private final StringBuilder text = new StringBuilder();

  Page(String headline) {
    text.append(Terminal.plain(headline)).append('\n');
  }

  /** The queue that an explanation names, perhaps with the turn in it. */
  static String placeOf(JsonNode answer, boolean withTurn) {
    JsonNode turn = answer.path("turn");
    return Json.text(answer, "queue")
        + (withTurn
            ? ", in place %d of %d that wait"
                .formatted(Json.number(turn, "place"), Json.number(turn, "among"))
            : "");
  }

  void add(String label, String line) {
    add(label, line.isEmpty() ? List.of() : List.of(line));
  }

  void add(String label, List<String> lines) {
    for (int index = 0; index < lines.size(); index++) {
      String head = index == 0 ? label + ":" : "";
      text.append("  ")
          .append(head)
          .repeat(' ', LABEL_WIDTH - head.length())
          .append(Terminal.plain(lines.get(index)))
          .append('\n');
    }
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
