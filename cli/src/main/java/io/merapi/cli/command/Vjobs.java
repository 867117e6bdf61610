package io.merapi.cli.command;

import io.merapi.cli.terminal.Exit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(description = "List jobs, or show the one that is named.")
final class Vjobs extends JobView {
  @Mixin JobListing listing = new JobListing();

  @Override
  Exit run(Session session) {
    if (isNamed()) {
      warnOfUnused(
          session.terminal(),
          "with a name",
          "--all-namespaces",
          "--labels",
          "--queue",
          "--scheduler",
          "--selector");
      return super.run(session);
    }
    listing.print(this, session, output);
    return Exit.DONE;
  }
}
