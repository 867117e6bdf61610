package io.merapi.cli;

import io.merapi.cli.command.Action;
import io.merapi.cli.command.Commands;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Failure;
import io.merapi.cli.terminal.Terminal;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.time.Clock;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Runs one command, and turns whatever goes wrong into one line and an exit code. */
public final class Main {
  /** What the JVM puts in place of bytes that it cannot decode. */
  private static final String UNDECODED = Character.toString(0xFFFD);

  private Main() {}

  /** The first argument is the name that the program was called by. Any other name means vcctl. */
  public static void main(String[] arguments) {
    String program =
        arguments.length > 0 && Commands.PROGRAMS.contains(arguments[0]) ? arguments[0] : "vcctl";
    var terminal =
        new Terminal(
            program,
            System.in,
            new FileOutputStream(FileDescriptor.out),
            System.err,
            System.getenv(),
            Clock.system(ZoneId.systemDefault()));
    Thread.setDefaultUncaughtExceptionHandler((_, error) -> {
      try {
        terminal.warn(
            error instanceof OutOfMemoryError
                ? "out of memory; give more, as with VCCTL_JAVA_OPTS=-Xmx4g"
                : "unexpected " + error);
      } finally {
        Runtime.getRuntime().halt(Exit.FAILED.code());
      }
    });
    System.exit(run(terminal, Stream.of(arguments).skip(1).toList()).code());
  }

  static Exit run(Terminal terminal, List<String> given) {
    List<String> arguments =
        terminal.program().equals("vcctl") ? Arguments.commandFirst(given) : given;
    try {
      return execute(terminal, arguments);
    } catch (CommandLine.ParameterException mistake) {
      terminal.warn(
          "%s; see %s --help"
              .formatted(
                  mistake.getMessage(), mistake.getCommandLine().getCommandSpec().qualifiedName()));
      return Exit.BAD_INPUT;
    } catch (Failure failure) {
      return terminal.report(failure);
    } catch (InterruptedException | RuntimeException surprise) {
      return terminal.report(new Failure(Exit.FAILED, "unexpected " + surprise));
    }
  }

  private static Exit execute(Terminal terminal, List<String> arguments)
      throws InterruptedException {
    if (arguments.stream().anyMatch(argument -> argument.contains(UNDECODED))) {
      throw new Failure(Exit.BAD_INPUT, "an argument is not UTF-8 text");
    }
    List<CommandLine> path =
        Commands.of(terminal.program(), arguments)
            .setExpandAtFiles(false)
            .setOverwrittenOptionsAllowed(true)
            .setUnmatchedOptionsAllowedAsOptionParameters(true)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .parseArgs(arguments.toArray(String[]::new))
            .asCommandLineList();
    CommandLine command = path.getLast();
    if (command.getCommand() instanceof Action action
        && path.stream().noneMatch(CommandLine::isUsageHelpRequested)) {
      return action.run(terminal);
    }
    terminal.print(command.getUsageMessage(CommandLine.Help.Ansi.OFF));
    return Exit.DONE;
  }
}
