package io.merapi.discovery.source;

import io.merapi.kube.Failures;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.apache.commons.io.input.CloseShieldInputStream;

/**
 * Runs the host's own programs, which match its drivers and daemons. From a pod that takes {@code
 * chroot}, so that they find their libraries, sockets and devices.
 *
 * @param root where the host's {@code /} is mounted
 */
public record HostPrograms(Path root) {
  private static final String PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

  /** Makes something of a stream. */
  @FunctionalInterface
  public interface Parser<T> {
    T parse(InputStream input) throws IOException;
  }

  /** Parses a program's output as it comes. That of one that fails or runs late is not used. */
  public <T> T run(List<String> command, Duration limit, Parser<T> parser)
      throws IOException, InterruptedException {
    var builder = new ProcessBuilder(new ArrayList<>(command)).redirectInput(new File("/dev/null"));
    if (root.toAbsolutePath().normalize().getNameCount() > 0) {
      builder.command().addAll(0, List.of("chroot", root.toString()));
      builder.environment().put("PATH", PATH);
    }
    Process process = builder.start();
    String name = command.getFirst();
    try {
      return TimeLimit.call(limit, name, () -> finish(name, process, parser));
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      // Not Process's own, which waits for the readers of its streams.
      process.toHandle().destroyForcibly();
    }
  }

  private static <T> T finish(String name, Process process, Parser<T> parser) throws Exception {
    var complaint = new FutureTask<>(() -> lastLine(process));
    // A read from a pipe holds on to its thread, and there are few under the virtual ones.
    Thread.ofPlatform().daemon().start(complaint);
    var result = new FutureTask<>(() -> parseAndDrain(process.getInputStream(), parser));
    Thread.ofPlatform().daemon().start(result);
    // What it says of its failure tells more than what the parser makes of half an output.
    if (process.waitFor() != 0) {
      throw new IOException(
          "%s exited with %d: %.300s".formatted(name, process.exitValue(), complaint.get()));
    }
    try {
      return result.get();
    } catch (ExecutionException failure) {
      throw new IOException(
          "the output of %s cannot be used: %s".formatted(name, Failures.describe(failure)));
    }
  }

  private static <T> T parseAndDrain(InputStream output, Parser<T> parser) throws IOException {
    // A program whose output is closed or left unread would die or hang.
    try {
      return parser.parse(CloseShieldInputStream.wrap(output));
    } finally {
      output.transferTo(OutputStream.nullOutputStream());
    }
  }

  /** Without the time or process id before it, so that one fault reads the same each time. */
  private static String lastLine(Process process) {
    return process
        .errorReader(StandardCharsets.UTF_8)
        .lines()
        .filter(line -> !line.isBlank())
        .reduce("it said nothing", (_, last) -> last)
        .replaceAll("^\\d{4}-\\S+ |\\[\\d+] ", "");
  }
}
