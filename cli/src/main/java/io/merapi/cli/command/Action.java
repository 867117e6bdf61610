package io.merapi.cli.command;

import static java.util.Objects.requireNonNull;

import io.merapi.api.Durations;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Failure;
import io.merapi.cli.terminal.Terminal;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A command that does something, unlike one that only groups others. */
@Command(sortOptions = false, usageHelpWidth = 100, abbreviateSynopsis = true)
public abstract class Action {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  @Spec @Nullable CommandSpec spec;

  /**
   * Gives the exit code, having reported whatever did not stop it.
   *
   * @throws Failure for what did
   */
  public abstract Exit run(Terminal terminal) throws InterruptedException;

  /** A bare word counts as {@code --name}. */
  boolean isGiven(String flag) {
    var parsed = requireNonNull(spec).commandLine().getParseResult();
    return parsed.hasMatchedOption(flag)
        || (flag.equals("--name") && parsed.hasMatchedPositional(0));
  }

  /** Tells of those of the flags that were given. */
  void warnOfUnused(Terminal terminal, String circumstance, String... flags) {
    List<String> unused = Stream.of(flags).filter(this::isGiven).toList();
    if (!unused.isEmpty()) {
      terminal.warn(circumstance + ", these have no effect: " + String.join(", ", unused));
    }
  }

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
