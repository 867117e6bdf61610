package io.merapi.discovery;

import io.merapi.discovery.render.Render;
import io.merapi.kube.Program;
import picocli.CommandLine.Command;

/** The {@code topology-discovery} program. */
@Command(
    name = "topology-discovery",
    subcommands = Render.class,
    description = "Finds the network's tiers, and publishes them as HyperNodes.")
public final class Main extends Program {
  public static void main(String[] arguments) {
    System.exit(new Main().commandLine().execute(arguments));
  }

  @Override
  public Integer call() {
    commandLine().usage(System.err);
    return 2;
  }
}
