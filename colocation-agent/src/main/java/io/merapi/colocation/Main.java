package io.merapi.colocation;

import io.merapi.kube.Heap;
import io.merapi.kube.Program;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The {@code colocation-agent} program. */
@Command(
    name = "colocation-agent",
    description =
        "Lends a node's spare capacity to batch pods, and protects its services from them.")
public final class Main extends Program {
  @Mixin private final Options options = new Options();

  public static void main(String[] arguments) {
    System.exit(new Main().commandLine().execute(arguments));
  }

  /** It runs until a signal ends it, which may be at any time. */
  @Override
  public Integer call() {
    options.validate();
    Heap.keepSmall();
    new Daemon(options).run();
    return 1;
  }
}
