package io.merapi.kube;

import io.merapi.api.Durations;
import io.merapi.kube.http.Address;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** What the command lines of all programs have in common. A program's main class extends it. */
@Command(mixinStandardHelpOptions = true, sortOptions = false, usageHelpWidth = 100)
public abstract class Program implements Callable<Integer> {
  /** Reports a bad flag or a {@link StartupException} in one line. */
  public final CommandLine commandLine() {
    CommandLine command = new CommandLine(this);
    String version = getClass().getPackage().getImplementationVersion();
    command
        .getCommandSpec()
        .version(
            "Merapi "
                + command.getCommandName()
                + " "
                + Objects.requireNonNullElse(version, "(unpackaged)"));
    return command
        .setCaseInsensitiveEnumValuesAllowed(true)
        .registerConverter(Address.class, explaining(Address::parse))
        .registerConverter(Duration.class, explaining(Durations::parse))
        .setExecutionExceptionHandler((failure, _, _) -> {
          if (!(failure instanceof StartupException)) {
            throw failure;
          }
          command.getErr().println(command.getCommandName() + ": " + failure.getMessage());
          return 1;
        });
  }

  private static <T> CommandLine.ITypeConverter<T> explaining(Function<String, T> parser) {
    return text -> {
      try {
        return parser.apply(text);
      } catch (IllegalArgumentException failure) {
        throw new CommandLine.TypeConversionException(failure.getMessage());
      }
    };
  }
}
