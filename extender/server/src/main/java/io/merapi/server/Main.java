package io.merapi.server;

import io.merapi.kube.Program;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The {@code extender} program. */
@Command(
    name = "extender",
    description = "Plans gangs of pods, and carries the plans out through kube-scheduler.",
    subcommands = CleanUp.class)
public final class Main extends Program {
  @Mixin private final Options options = new Options();

  public static void main(String[] arguments) {
    System.exit(new Main().commandLine().execute(arguments));
  }

  /** Returns only if the engine fails. Nothing needs saving, so a signal may end it at any time. */
  @Override
  public Integer call() throws InterruptedException {
    options.validate();
    new Extender(options).run();
    return 1;
  }
}
