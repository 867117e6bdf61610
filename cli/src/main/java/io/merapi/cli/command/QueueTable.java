package io.merapi.cli.command;

import io.merapi.cli.document.Json;
import io.merapi.cli.terminal.Table;
import java.util.Locale;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The columns of queues. */
final class QueueTable {
  private static final int NARROW = 8;
  private static final String ROOT = "root";

  private QueueTable() {}

  /** A brief one, as vqueues prints, has no parents and no completed groups. */
  static Table<JsonNode> of(boolean brief, boolean wide) {
    var table =
        new Table<JsonNode>()
            .fixed("Name", 25, Json::name)
            .fixed("Weight", NARROW, queue -> Json.number(queue, "spec", "weight"))
            .fixed("State", NARROW, queue -> Json.text(queue, "status", "state"));
    if (!brief) {
      table.fixed("Parent", NARROW, QueueTable::parent);
    }
    Stream.of("Inqueue", "Pending", "Running", "Unknown", "Completed")
        .limit(brief ? 4 : 5)
        .forEach(phase ->
            table.fixed(
                phase,
                NARROW,
                queue -> Json.number(queue, "status", phase.toLowerCase(Locale.ROOT))));
    if (wide) {
      table
          .extra("Allocated", queue -> Json.pairs(queue, "status", "allocated"))
          .extra("Guarantee", queue -> Json.pairs(queue, "spec", "guarantee", "resource"))
          .extra("Deserved", queue -> Json.pairs(queue, "spec", "deserved"))
          .extra("Capability", queue -> Json.pairs(queue, "spec", "capability"));
    }
    return table;
  }

  /** Volcano writes the root into a queue that names no parent, so its rows have no gap here. */
  private static String parent(JsonNode queue) {
    String parent = Json.text(queue, "spec", "parent");
    return parent.isEmpty() && !Json.name(queue).equals(ROOT) ? ROOT : parent;
  }
}
