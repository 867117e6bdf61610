package io.merapi.cli.command;

import io.merapi.cli.terminal.Exit;
import picocli.CommandLine.Command;

@Command(
    description = "Create a job.",
    footer = {
      "",
      "VOLCANO_DEFAULT_IMAGE, VOLCANO_SCHEDULER_NAME and VOLCANO_DEFAULT_JOB_NAMESPACE change the defaults."
    })
final class Vsub extends JobRun {
  @Override
  Exit run(Session session) {
    if (image.isEmpty()) {
      image = session.terminal().variable("VOLCANO_DEFAULT_IMAGE");
    }
    if (scheduler.isEmpty()) {
      scheduler = session.terminal().variable("VOLCANO_SCHEDULER_NAME");
    }
    return super.run(session);
  }

  @Override
  String usualNamespace(Session session) {
    String usual = session.terminal().variable("VOLCANO_DEFAULT_JOB_NAMESPACE");
    return usual.isEmpty() ? super.usualNamespace(session) : usual;
  }
}
