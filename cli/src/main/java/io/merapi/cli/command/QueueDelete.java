package io.merapi.cli.command;

import io.merapi.cli.client.Location;
import io.merapi.cli.terminal.Exit;
import picocli.CommandLine.Command;

@Command(description = "Delete a queue.")
final class QueueDelete extends QueueAction {
  @Override
  Exit run(Session session) {
    Location queue = location();
    session.api().delete(queue);
    return Exit.DONE;
  }
}
