package io.merapi.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Runs programs that end by themselves. */
final class Programs {
  private Programs() {}

  static ProcessBuilder command(Path program, List<String> arguments) {
    return new ProcessBuilder(
        Stream.concat(Stream.of(program.toString()), arguments.stream()).toList());
  }

  /** Waits for the program, and returns its output. */
  static String run(String what, ProcessBuilder command) throws IOException {
    Process process = command.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new SandboxException(what + " failed:\n" + output.strip());
    }
    return output;
  }

  /** Gives the program our own input and output, and returns its exit code. */
  static int handOver(ProcessBuilder command) throws IOException {
    return command.inheritIO().start().onExit().join().exitValue();
  }
}
