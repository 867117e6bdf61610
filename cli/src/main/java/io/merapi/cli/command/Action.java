package io.merapi.cli.command;

import io.merapi.api.Durations;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Failure;
import io.merapi.cli.terminal.Terminal;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A command that does something, unlike one that only groups others. */
@Command(sortOptions = false, usageHelpWidth = 100, abbreviateSynopsis = true)
public abstract class Action {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  /**
   * Gives the exit code, having reported whatever did not stop it.
   *
   * @throws Failure for what did
   */
  public abstract Exit run(Terminal terminal) throws InterruptedException;

  static Failure badInput(String message) {
    return new Failure(Exit.BAD_INPUT, message);
  }

  static Duration duration(String flag, String text) {
    try {
      Duration duration = Durations.parse(text);
      if (duration.isNegative()) {
        throw badInput(flag + " cannot be negative");
      }
      return duration;
    } catch (IllegalArgumentException failure) {
      throw new Failure(Exit.BAD_INPUT, flag, failure);
    }
  }
}
