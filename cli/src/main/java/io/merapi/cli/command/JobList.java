package io.merapi.cli.command;

import io.merapi.cli.terminal.Exit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(description = "List jobs.")
final class JobList extends NamespacedAction {
  @Mixin JobListing listing = new JobListing();
  @Mixin Output output = new Output();

  @Override
  Exit run(Session session) {
    listing.print(this, session, output);
    return Exit.DONE;
  }
}
