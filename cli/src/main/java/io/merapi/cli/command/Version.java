package io.merapi.cli.command;

import static java.util.Objects.requireNonNullElse;

import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Terminal;
import picocli.CommandLine.Command;

@Command(description = "Print the version.")
final class Version extends Action {
  @Override
  public Exit run(Terminal terminal) {
    terminal.println("API Version: v1alpha1");
    terminal.println(
        "Version: Merapi "
            + requireNonNullElse(
                getClass().getPackage().getImplementationVersion(), "(unpackaged)"));
    terminal.println("Java Version: " + Runtime.version());
    return Exit.DONE;
  }
}
