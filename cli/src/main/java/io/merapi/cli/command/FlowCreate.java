package io.merapi.cli.command;

import io.merapi.cli.client.Kind;
import io.merapi.cli.document.Json;
import io.merapi.cli.terminal.Exit;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Creates JobFlows or JobTemplates. */
@Command(description = "Create those in files.")
final class FlowCreate extends NamespacedAction {
  private final Kind kind;

  @Option(
      names = {"-f", "--file", "--filename"},
      required = true,
      paramLabel = "FILE",
      description = Manifests.HELP)
  List<Path> files = new ArrayList<>();

  FlowCreate(Kind kind) {
    this.kind = kind;
  }

  @Override
  Exit run(Session session) {
    return new Manifests(kind, files, session.terminal())
        .forEach(
            this,
            session,
            (object, where) -> {
              String name = Json.name(session.api().create(kind.in(where), object));
              session.terminal().println("Created %s: %s/%s".formatted(kind.title(), where, name));
            });
  }
}
