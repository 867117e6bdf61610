package io.merapi.cli.command;

import io.merapi.cli.client.Kind;
import io.merapi.cli.terminal.Exit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Shows a JobFlow or a JobTemplate. */
@Command(description = "Show one as a row.")
final class FlowGet extends NamedAction {
  @Mixin Output output = new Output();

  FlowGet(Kind kind) {
    super(kind);
  }

  @Override
  Exit run(Session session) {
    output.one(
        session.terminal(),
        kind,
        fetch(session),
        FlowTable.of(kind, session.times(), output.isWide()));
    return Exit.DONE;
  }
}
