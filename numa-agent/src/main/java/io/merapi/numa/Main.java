package io.merapi.numa;

import io.merapi.kube.Heap;
import io.merapi.kube.Program;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The {@code numa-agent} program. */
@Command(
    name = "numa-agent",
    description = "Publishes a node's NUMA layout, and what its kubelet has given out.",
    subcommands = Show.class)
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
