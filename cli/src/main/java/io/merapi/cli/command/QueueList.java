package io.merapi.cli.command;

import io.merapi.cli.client.Kind;
import io.merapi.cli.terminal.Exit;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import tools.jackson.databind.JsonNode;

@Command(description = "List queues.")
final class QueueList extends ClusterAction {
  @Mixin Output output = new Output();

  @Override
  Exit run(Session session) {
    List<JsonNode> queues = session.api().list(Kind.QUEUE.everywhere());
    output.many(session.terminal(), Kind.QUEUE, queues, QueueTable.of(false, output.isWide()));
    return Exit.DONE;
  }
}
