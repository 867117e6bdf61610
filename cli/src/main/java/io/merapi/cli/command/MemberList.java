package io.merapi.cli.command;

import io.merapi.cli.document.Json;
import io.merapi.cli.insight.HubText;
import io.merapi.cli.terminal.Exit;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(description = "List a hub's members, with their state and their GPUs.")
final class MemberList extends ClusterAction {
  @Option(names = "--no-headers", description = "Leave out the titles.")
  boolean untitled;

  @Mixin DataOutput output = new DataOutput();

  @Mixin SchedulerFlags scheduler = new SchedulerFlags();

  @Override
  Exit run(Session session) {
    JsonNode answer = scheduler.connect(session).get("members", Map.of());
    session
        .terminal()
        .print(
            output.isData()
                ? output.of(answer)
                : HubText.members(Json.list(answer, "members"), !untitled));
    return Exit.DONE;
  }
}
