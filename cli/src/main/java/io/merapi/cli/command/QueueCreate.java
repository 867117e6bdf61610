package io.merapi.cli.command;

import io.merapi.cli.client.Kind;
import io.merapi.cli.terminal.Exit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(description = "Create a queue. Without a name, it is called \"test\".")
final class QueueCreate extends QueueAction {
  enum State {
    OPEN,
    CLOSED
  }

  @Option(
      names = {"-w", "--weight"},
      paramLabel = "WEIGHT",
      description = "Default: 1.")
  int weight = 1;

  @Option(
      names = {"-S", "--state"},
      paramLabel = "STATE",
      description = "Open or Closed. Default: Open.")
  State state = State.OPEN;

  @Override
  Exit run(Session session) {
    String chosen = isGiven("--name") ? required(either(name, word), Kind.QUEUE) : "test";
    ObjectNode queue = withWeight(Kind.QUEUE.blank(), weight);
    queue.putObject("metadata").put("name", chosen);
    JsonNode created = session.api().create(Kind.QUEUE.everywhere(), queue);
    // The server drops a new object's status.
    if (state == State.CLOSED) {
      command(session, CLOSE, created);
    }
    return Exit.DONE;
  }
}
