package io.merapi.cli.command;

import io.merapi.cli.client.Kind;
import io.merapi.cli.client.Location;
import io.merapi.cli.document.Json;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Failure;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import tools.jackson.databind.JsonNode;

@Command(description = "Show a job and its events.")
class JobView extends NamedAction {
  @Mixin Output output = new Output();

  JobView() {
    super(Kind.JOB);
  }

  @Override
  Exit run(Session session) {
    output.warnOfNoTable(session.terminal());
    JsonNode job = fetch(session);
    if (output.isData()) {
      session.terminal().print(output.data(kind, job));
      return Exit.DONE;
    }
    session.terminal().print(Description.of(job, session.times()));
    Location events =
        Kind.EVENT
            .in(Json.namespace(job))
            .with("fieldSelector", "involvedObject.uid=" + Json.uid(job));
    try {
      session.terminal().print(Description.ofEvents(session.api().list(events), session.times()));
    } catch (Failure failure) {
      if (failure.exit() != Exit.FAILED) {
        throw failure;
      }
      // A user may be allowed to see jobs and not events.
      session.terminal().warn("cannot list the job's events: " + failure.getMessage());
    }
    return Exit.DONE;
  }
}
