package io.merapi.gpus;

import com.sun.jna.NativeLibrary;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A simulated machine, which this process's NVML sees. There can be only one at a time. */
public final class SimulatedMachine implements AutoCloseable {
  private static final String VARIABLE = "MERAPI_SIMULATED_GPUS";
  private static final Path ROOT = repository();
  private static final Path BUILT = ROOT.resolve("test/gpus/target");

  static {
    finish(
        new ProcessBuilder(
            "make",
            "-C",
            ROOT.resolve("test/gpus").toString(),
            "target/simulated-gpus",
            "target/libnvidia-ml.so.1",
            "target/old-driver/libnvidia-ml.so.1"));
  }

  private final Path folder;
  private final List<Process> occupants = new ArrayList<>();

  public SimulatedMachine(Path folder, String profile, int cards) {
    this.folder = folder;
    NativeLibrary.getProcess()
        .getFunction("setenv")
        .invokeInt(new Object[] {VARIABLE, folder.toString(), 1});
    run("create " + profile + " " + cards);
  }

  public static Path library() {
    return BUILT.resolve("libnvidia-ml.so.1");
  }

  /** The same without the newer symbols. */
  public static Path oldLibrary() {
    return BUILT.resolve("old-driver/libnvidia-ml.so.1");
  }

  /** Runs the C compiler with NVIDIA's headers at hand, and throws with its complaints. */
  public static void compile(String... arguments) {
    Path tools = ROOT.resolve(System.getenv().getOrDefault("MERAPI_TOOLS", ".tools"));
    var compiler = new ProcessBuilder("cc", "-isystem", tools.resolve("cuda/include").toString());
    compiler.command().addAll(List.of(arguments));
    finish(compiler);
  }

  public Path sysfs() {
    return folder.resolve("sys");
  }

  public Path procfs() {
    return folder.resolve("proc");
  }

  /** The MIG instances of a card from its first slice on, each like {@code 2g.20gb@4}. */
  public List<String> instances(int minor) {
    return run("instances")
        .lines()
        .map(line -> line.split("\t", -1))
        .filter(fields -> Integer.parseInt(fields[0]) == minor)
        .map(fields -> fields[1] + "@" + fields[2] + (fields[5].equals("-") ? " bare" : ""))
        .toList();
  }

  /** Runs {@code simulated-gpus} with these words. If it fails, this throws with its message. */
  public String run(String words) {
    return finish(command(words));
  }

  public String uuid(int minor) {
    return run("list").lines().toList().get(minor).split("\t", -1)[1];
  }

  /** Starts a process on a card, with the arguments of the verb {@code occupy}. */
  public Process occupy(String arguments) throws IOException {
    return occupant("occupy " + arguments);
  }

  /** Starts a process on the MIG instance that begins at this slice. */
  public Process occupyInstance(int minor, int start) throws IOException {
    return occupant("occupy-instance " + minor + " " + start);
  }

  private Process occupant(String words) throws IOException {
    Process process = command(words).redirectErrorStream(true).start();
    occupants.add(process);
    String answer = process.inputReader(StandardCharsets.UTF_8).readLine();
    if (!"ready".equals(answer)) {
      throw new IllegalStateException(answer);
    }
    return process;
  }

  /** What this process has mapped or open of the machine and the libraries. */
  public List<String> heldFiles() throws IOException {
    List<String> held = new ArrayList<>(Files.readAllLines(Path.of("/proc/self/maps")));
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
      for (Path descriptor : descriptors.toList()) {
        held.add(descriptor.toFile().getCanonicalPath());
      }
    }
    String machine = folder.toRealPath().toString();
    return held.stream()
        .filter(file -> file.contains(machine) || file.contains("libnvidia-ml"))
        .toList();
  }

  @Override
  public void close() {
    occupants.forEach(process -> process.destroyForcibly().onExit().join());
  }

  private ProcessBuilder command(String words) {
    var command = new ProcessBuilder(BUILT.resolve("simulated-gpus").toString());
    command.command().addAll(List.of(words.split(" ", -1)));
    command.environment().put(VARIABLE, folder.toString());
    return command;
  }

  private static String finish(ProcessBuilder command) {
    try {
      Process process = command.redirectErrorStream(true).start();
      String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
      if (process.onExit().join().exitValue() != 0) {
        throw new IllegalStateException(command.command() + " failed: " + output);
      }
      return output;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path repository() {
    for (Path at = Path.of("").toAbsolutePath(); at != null; at = at.getParent()) {
      if (Files.exists(at.resolve("test/gpus/Makefile"))) {
        return at;
      }
    }
    throw new IllegalStateException("the working folder is not in Merapi's repository");
  }
}
