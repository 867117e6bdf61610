package io.merapi.cli.command;

import io.merapi.cli.client.Kind;
import io.merapi.cli.terminal.Exit;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import tools.jackson.databind.JsonNode;

/** Prints JobFlows or JobTemplates whole. */
@Command(description = "Print one whole, or all in the namespace. The default format is yaml.")
final class FlowDescribe extends NamedAction {
  @Mixin Output output = new Output();

  FlowDescribe(Kind kind) {
    super(kind);
  }

  @Override
  Exit run(Session session) {
    if (output.isWide()) {
      throw badInput("describe prints yaml or json; use get for a table");
    }
    output.warnOfNoTable(session.terminal());
    List<JsonNode> objects =
        isNamed() ? List.of(fetch(session)) : session.api().list(kind.in(namespace(session)));
    // Volcano's blank lines alone would leave YAML that reads as its last object.
    String between =
        output.format == Output.Format.NAME
            ? ""
            : output.format == Output.Format.JSON ? "\n\n" : "---\n";
    session
        .terminal()
        .print(
            objects.stream()
                .map(object -> output.data(kind, object))
                .collect(Collectors.joining(between)));
    return Exit.DONE;
  }
}
