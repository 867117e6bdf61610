package io.merapi.vgpu;

import io.merapi.api.Durations;
import io.merapi.kube.StartupException;
import io.merapi.kube.http.Address;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The {@code device-plugin-vgpu} program. */
@Command(
    name = "device-plugin-vgpu",
    description = "Offers shares of a node's GPUs, and holds each container to its own.",
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    sortOptions = false,
    usageHelpWidth = 100)
public final class Main implements Callable<Integer> {
  @Mixin private final Options options = new Options();

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Main())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .registerConverter(Address.class, Address::parse)
            .registerConverter(Duration.class, Durations::parse)
            .execute(arguments));
  }

  /** Returns only if it cannot start. A signal may end it at any time. */
  @Override
  public Integer call() {
    try {
      options.validate();
      new Daemon(options).run();
    } catch (StartupException | UncheckedIOException failure) {
      System.err.println("device-plugin-vgpu: " + failure.getMessage());
    }
    return 1;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Main.class.getPackage().getImplementationVersion();
      return new String[] {
        "Merapi device-plugin-vgpu " + (version == null ? "(unpackaged)" : version)
      };
    }
  }
}
