package io.merapi.cli.command;

import io.merapi.cli.client.Kind;
import io.merapi.cli.client.Location;
import io.merapi.cli.terminal.Exit;
import picocli.CommandLine.Command;

@Command(description = "Delete a job and its pods.")
final class JobDelete extends NamedAction {
  private final String verb;

  JobDelete(String verb) {
    super(Kind.JOB);
    this.verb = verb;
  }

  @Override
  Exit run(Session session) {
    Location job = location(session);
    session.api().delete(job);
    session.terminal().println(verb + " job " + name() + " successfully");
    return Exit.DONE;
  }
}
