package io.merapi.vgpu;

import io.merapi.kube.Heap;
import io.merapi.kube.Program;
import io.merapi.kube.StartupException;
import java.io.UncheckedIOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The {@code device-plugin-vgpu} program. */
@Command(
    name = "device-plugin-vgpu",
    description = "Offers shares of a node's GPUs, and holds each container to its own.")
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
    try {
      new Daemon(options).run();
    } catch (UncheckedIOException failure) {
      throw new StartupException(String.valueOf(failure.getMessage()));
    }
    return 1;
  }
}
