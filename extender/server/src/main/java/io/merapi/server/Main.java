package io.merapi.server;

import io.merapi.api.Durations;
import io.merapi.kube.StartupException;
import io.merapi.kube.http.Address;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The {@code extender} program. */
@Command(
    name = "extender",
    description = "Plans gangs of pods, and carries the plans out through kube-scheduler.",
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    sortOptions = false,
    usageHelpWidth = 100)
public final class Main implements Callable<Integer> {
  @Mixin private final Options options = new Options();

  public static void main(String[] arguments) {
    System.exit(commandLine().execute(arguments));
  }

  static CommandLine commandLine() {
    return new CommandLine(new Main())
        .registerConverter(Address.class, explaining(Address::parse))
        .registerConverter(Duration.class, explaining(Durations::parse))
        .setExecutionExceptionHandler((failure, command, _) -> {
          if (!(failure instanceof StartupException)) {
            throw failure;
          }
          command.getErr().println("extender: " + failure.getMessage());
          return 1;
        });
  }

  /** Returns only if the engine fails. Nothing needs saving, so a signal may end it at any time. */
  @Override
  public Integer call() throws InterruptedException {
    options.validate();
    new Extender(options).run();
    return 1;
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

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {
        "Merapi extender "
            + Objects.requireNonNullElse(
                Main.class.getPackage().getImplementationVersion(), "(unpackaged)")
      };
    }
  }
}
