package io.merapi.cli.command;

import io.merapi.cli.client.Kind;
import io.merapi.cli.client.Location;
import io.merapi.cli.terminal.Exit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(description = "Show a queue.")
final class QueueGet extends QueueAction {
  @Mixin Output output = new Output();

  @Override
  Exit run(Session session) {
    Location queue = location();
    output.one(
        session.terminal(),
        Kind.QUEUE,
        session.api().get(queue),
        QueueTable.of(false, output.isWide()));
    return Exit.DONE;
  }
}
