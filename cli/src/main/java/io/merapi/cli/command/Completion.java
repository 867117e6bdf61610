package io.merapi.cli.command;

import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Terminal;
import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description =
        "Print the script that completes the commands and flags of vcctl and the vsub family.",
    footer = {"", "To use it: source <(vcctl completion bash)"})
final class Completion extends Action {
  @Parameters(paramLabel = "SHELL", description = "bash or zsh.")
  String shell = "";

  @Override
  public Exit run(Terminal terminal) {
    if (!shell.equals("bash") && !shell.equals("zsh")) {
      throw badInput("there is completion for bash and zsh, and none for " + shell);
    }
    // One script serves both shells.
    Commands.PROGRAMS.forEach(
        program -> terminal.print(AutoComplete.bash(program, Commands.of(program, List.of()))));
    return Exit.DONE;
  }
}
