package io.merapi.cli.command;

import io.merapi.cli.client.Location;
import io.merapi.cli.document.Json;
import io.merapi.cli.terminal.Exit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

@Command(description = "Open or close a queue, or change its weight.")
final class QueueOperate extends QueueAction {
  @Option(
      names = {"-a", "--action"},
      paramLabel = "ACTION",
      description = "open, close or update.")
  String action = "";

  @Option(
      names = {"-w", "--weight"},
      paramLabel = "WEIGHT",
      description = "The new weight, for update.")
  int weight;

  @Override
  Exit run(Session session) {
    Location queue = location();
    switch (action) {
      case "open", "close" -> {
        warnOfUnused(session.terminal(), "unless the action is update", "--weight");
        command(session, action.equals("open") ? OPEN : CLOSE, session.api().get(queue));
      }
      case "update" -> {
        ObjectNode change = withWeight(Json.object(), weight);
        session.api().patch(queue, change);
      }
      default -> throw badInput("give an --action of open, close or update");
    }
    return Exit.DONE;
  }
}
