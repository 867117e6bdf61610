package io.merapi.cli.command;

import io.merapi.cli.client.Kind;
import io.merapi.cli.terminal.Exit;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import tools.jackson.databind.JsonNode;

/** Lists JobFlows or JobTemplates. */
@Command(description = "List them.")
final class FlowList extends NamespacedAction {
  private final Kind kind;

  @Mixin Scope scope = new Scope();
  @Mixin Output output = new Output();

  FlowList(Kind kind) {
    this.kind = kind;
  }

  @Override
  Exit run(Session session) {
    List<JsonNode> objects = session.api().list(scope.of(kind, this, session));
    output.many(
        session.terminal(), kind, objects, FlowTable.of(kind, session.times(), output.isWide()));
    return Exit.DONE;
  }
}
