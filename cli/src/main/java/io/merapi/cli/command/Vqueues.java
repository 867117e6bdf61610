package io.merapi.cli.command;

import io.merapi.cli.client.Kind;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Table;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import tools.jackson.databind.JsonNode;

@Command(description = "List queues, or show the one that is named.")
final class Vqueues extends QueueAction {
  @Mixin Output output = new Output();

  @Override
  Exit run(Session session) {
    Table<JsonNode> table = QueueTable.of(true, output.isWide());
    if (either(name, word).isEmpty()) {
      output.many(
          session.terminal(), Kind.QUEUE, session.api().list(Kind.QUEUE.everywhere()), table);
    } else {
      output.one(session.terminal(), Kind.QUEUE, session.api().get(location()), table);
    }
    return Exit.DONE;
  }
}
