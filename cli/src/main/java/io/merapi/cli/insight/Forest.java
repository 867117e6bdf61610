package io.merapi.cli.insight;

import io.merapi.cli.document.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Lists items that have a name and a parent so that each follows its parent. */
final class Forest {
  record Row(JsonNode item, int depth) {
    String indentedName() {
      return "  ".repeat(depth) + Json.text(item, "name");
    }
  }

  private Forest() {}

  /** One that stands for a node is nobody's parent, though a HyperNode has the same name. */
  static List<Row> of(List<JsonNode> items) {
    Map<String, List<JsonNode>> children =
        items.stream().collect(Collectors.groupingBy(item -> Json.text(item, "parent")));
    List<Row> rows = new ArrayList<>();
    addBelow("", 0, children, rows);
    return rows;
  }

  private static void addBelow(
      String parent, int depth, Map<String, List<JsonNode>> children, List<Row> rows) {
    for (JsonNode item : children.getOrDefault(parent, List.of())) {
      rows.add(new Row(item, depth));
      if (!item.has("node")) {
        addBelow(Json.text(item, "name"), depth + 1, children, rows);
      }
    }
  }
}
