package io.merapi.cli.command;

import io.merapi.api.flow.FlowNames;
import io.merapi.cli.client.Kind;
import io.merapi.cli.client.Location;
import io.merapi.cli.document.Json;
import io.merapi.cli.terminal.Exit;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

/** Deletes JobFlows or JobTemplates. */
@Command(description = "Delete one, or those in files.")
final class FlowDelete extends NamedAction {
  @Option(
      names = {"-f", "--file", "--filename"},
      paramLabel = "FILE",
      description = Manifests.HELP)
  List<Path> files = new ArrayList<>();

  @Option(names = "--force", description = "Delete a flow even if it is running.")
  boolean force;

  FlowDelete(Kind kind) {
    super(kind);
  }

  @Override
  Exit run(Session session) {
    if (!kind.equals(Kind.JOB_FLOW)) {
      warnOfUnused(session.terminal(), "for a template", "--force");
    }
    if (files.isEmpty()) {
      delete(session, name(), namespace(session));
      return Exit.DONE;
    }
    warnOfUnused(session.terminal(), "with --file", "--name");
    return new Manifests(kind, files, session.terminal())
        .forEach(this, session, (object, where) -> delete(session, Json.name(object), where));
  }

  private void delete(Session session, String target, String where) {
    Location object = kind.in(where).below(target);
    if (force && kind.equals(Kind.JOB_FLOW)) {
      ObjectNode consent = Json.object();
      consent.putObject("metadata").putObject("annotations").put(FlowNames.ALLOW_DELETION, "true");
      session.api().patch(object, consent);
    }
    session.api().delete(object);
    session.terminal().println("Deleted %s: %s/%s".formatted(kind.title(), where, target));
  }
}
