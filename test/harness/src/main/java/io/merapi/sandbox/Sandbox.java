package io.merapi.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What can be done to the sandbox in one directory. */
final class Sandbox {
  private static final List<Component> ALL = List.of(Component.values());

  /**
   * Enough for the JVMs to remove their temporary files. The cluster's data is discarded anyway.
   */
  private static final Duration DOWN_GRACE = Duration.ofSeconds(1);

  private final Repository repository;
  private final Directory directory;
  private final Processes processes;
  private final Host host;

  Sandbox(Repository repository, Directory directory) {
    this.repository = repository;
    this.directory = directory;
    this.processes = new Processes(directory);
    this.host = new Host(repository, directory);
  }

  /** Makes a new cluster, or completes the one that runs. */
  void up(Options options) throws IOException {
    try (var _ = directory.lock()) {
      Optional<Settings> running = runningSettings();
      if (running.isEmpty()) {
        create(options);
      } else if (running.get().options().equals(options)) {
        System.out.println("The sandbox in " + directory + " is already up.");
        resume(running.get(), options.components());
      } else {
        throw new SandboxException(
            "the sandbox in %s is up with other options; take it down first or use another --dir"
                .formatted(directory));
      }
    }
  }

  /** Returns whether anything ran. */
  boolean down() throws IOException {
    if (!Files.exists(directory.state())) {
      return false;
    }
    try (var _ = directory.lock()) {
      boolean ran = ALL.stream().anyMatch(processes::isRunning);
      stopAll(DOWN_GRACE);
      directory.deleteState();
      return ran;
    }
  }

  void start(Component component) throws IOException {
    Settings settings = require(component);
    try (var _ = directory.lock()) {
      resume(settings, List.of(component));
    }
  }

  void stop(Component component, Duration grace) throws IOException {
    require(component);
    try (var _ = directory.lock()) {
      processes.stop(List.of(component), grace);
    }
  }

  /** Runs a command on the real node, and returns its exit code. */
  int enter(List<String> command) throws IOException {
    require(Component.HOST);
    return Programs.handOver(new ProcessBuilder(host.entering(command)));
  }

  /** Runs {@code simulated-gpus}, and returns its exit code. */
  int changeGpus(List<String> arguments) throws IOException {
    requireGpus();
    return Programs.handOver(SimulatedGpus.command(repository, directory, arguments));
  }

  void switchTo(GpuMode mode) throws IOException {
    requireGpus();
    Settings settings = require(Component.KUBELET);
    try (var _ = directory.lock()) {
      new Startup(repository, directory, settings, processes).switchTo(mode);
    }
  }

  Settings requireUp() {
    return runningSettings()
        .orElseThrow(() -> new SandboxException("no sandbox is up in " + directory));
  }

  private void requireGpus() {
    if (requireUp().options().gpus() == null) {
      throw new SandboxException("the sandbox in " + directory + " was started without --gpus");
    }
  }

  private Settings require(Component component) {
    Settings settings = requireUp();
    if (!settings.options().has(component)) {
      throw new SandboxException(
          "the sandbox in %s has no %s, only %s"
              .formatted(directory, component, settings.options().components()));
    }
    return settings;
  }

  private void stopAll(Duration grace) throws IOException {
    // The host takes all that is in it along, and has no need of a grace.
    processes.stop(List.of(Component.HOST), Duration.ZERO);
    processes.stop(ALL, grace);
    host.sweep();
  }

  private Optional<Settings> runningSettings() {
    return ALL.stream().anyMatch(processes::isRunning)
        ? Settings.load(directory)
        : Optional.empty();
  }

  private void create(Options options) throws IOException {
    // An earlier `up` may have been killed half way.
    stopAll(Duration.ZERO);
    directory.reset();
    System.out.println("Starting a sandbox in " + directory);
    try (Ports.Reservation reservation = Ports.reserve()) {
      Settings settings = new Settings(options, reservation.ports());
      // The hook covers a failure and Ctrl-C alike.
      Thread undo = new Thread(processes::abandon);
      Runtime.getRuntime().addShutdownHook(undo);
      new Startup(repository, directory, settings, processes).create();
      settings.save(directory);
      Runtime.getRuntime().removeShutdownHook(undo);
    }
  }

  private void resume(Settings settings, List<Component> components) throws IOException {
    Startup startup = new Startup(repository, directory, settings, processes);
    for (Component component : components) {
      startup.resume(component);
    }
  }
}
