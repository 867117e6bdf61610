package io.merapi.cli.command;

import io.merapi.cli.client.Kind;
import io.merapi.cli.document.Json;
import io.merapi.cli.terminal.Table;
import io.merapi.cli.terminal.Times;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** The columns of JobFlows and JobTemplates. */
final class FlowTable {
  private static final int GAP = 4;

  private FlowTable() {}

  static Table<JsonNode> of(Kind kind, Times times, boolean wide) {
    var table =
        new Table<JsonNode>()
            .fitted("Name", GAP, Json::name)
            .fitted("Namespace", GAP, Json::namespace);
    Function<JsonNode, String> age = object -> times.age(Json.created(object));
    if (kind.equals(Kind.JOB_FLOW)) {
      table
          .fitted("Phase", GAP, flow -> Json.text(flow, "status", "state", "phase"))
          .fitted("Age", GAP, age);
      if (wide) {
        table
            .fitted("Steps", GAP, flow -> Json.list(flow, "spec", "flows").size())
            .fitted("Running", GAP, flow -> Json.list(flow, "status", "runningJobs").size())
            .fitted("Completed", GAP, flow -> Json.list(flow, "status", "completedJobs").size())
            .fitted("Failed", GAP, flow -> Json.list(flow, "status", "failedJobs").size())
            .extra("Message", flow -> Json.annotation(flow, "merapi.io/message"));
      }
    } else if (wide) {
      table
          .extra("Queue", template -> Json.text(template, "spec", "queue"))
          .fitted("Replicas", GAP, template -> Jobs.replicas(template, ""))
          .extra("Age", age);
    }
    return table;
  }
}
