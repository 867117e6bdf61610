package io.merapi.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The running components of one sandbox, which outlive the command that starts them. */
final class Processes {
  /** Variables that would steer a component away from the sandbox. */
  private static final Pattern FOREIGN_VARIABLE =
      Pattern.compile("(?i)KUBERNETES_.*|KUBECONFIG|ETCD_.*|(HTTPS?|ALL)_PROXY");

  private static final int TAIL_LINES = 20;

  private final Directory directory;
  private final Map<Component, ProcessHandle> children = new EnumMap<>(Component.class);
  private boolean abandoned;

  Processes(Directory directory) {
    this.directory = directory;
  }

  synchronized void start(Component component, List<String> command) throws IOException {
    if (abandoned) {
      throw new SandboxException("interrupted");
    }
    Path log = directory.log(component);
    Files.writeString(
        log, Directory.MARK + ": " + String.join(" ", command) + "\n", CREATE, APPEND);
    List<String> detached = new ArrayList<>(command);
    // In a session of its own, it gets none of the signals meant for the caller's terminal.
    detached.addFirst(Files.isExecutable(Path.of("/usr/bin/setsid")) ? "/usr/bin/setsid" : "nohup");
    ProcessBuilder builder =
        new ProcessBuilder(detached)
            .directory(directory.state().toFile())
            .redirectInput(new File("/dev/null"))
            .redirectOutput(Redirect.appendTo(log.toFile()))
            .redirectErrorStream(true);
    setEnvironment(component, builder.environment());
    Process process = builder.start();
    children.put(component, process.toHandle());
    Files.writeString(pidFile(component), Long.toString(process.pid()));
  }

  boolean isRunning(Component component) {
    return find(component).isPresent();
  }

  /** Fails if a component that this command started has ended. */
  synchronized void requireChildrenAlive() {
    children.forEach((component, child) -> {
      if (!child.isAlive()) {
        throw failure(component, component + " has exited");
      }
    });
  }

  /** Asks the components to end, and kills those that have not within the grace. */
  void stop(Collection<Component> components, Duration grace) {
    List<ProcessHandle> processes = running(components).toList();
    if (grace.isPositive()) {
      processes.stream().flatMap(Processes::programs).forEach(ProcessHandle::destroy);
      Polling.within(grace, () -> running(components).findAny().isEmpty());
    }
    if (!Polling.within(Duration.ofSeconds(30), () -> kill(components))) {
      throw new SandboxException("could not end the processes " + running(components).toList());
    }
    // A dying process loses its arguments before its ports. Some containers never reap it, though.
    Polling.within(
        Duration.ofSeconds(2), () -> processes.stream().noneMatch(ProcessHandle::isAlive));
  }

  /** Kills what this command started, and lets it start no more. */
  synchronized void abandon() {
    abandoned = true;
    stop(children.keySet(), Duration.ZERO);
  }

  /** A failure that shows the end of the component's log. */
  SandboxException failure(Component component, String what) {
    Path log = directory.log(component);
    try {
      List<String> lines = new String(Files.readAllBytes(log), UTF_8).lines().toList();
      List<String> tail = lines.subList(Math.max(0, lines.size() - TAIL_LINES), lines.size());
      return new SandboxException(what + ". The end of " + log + ":\n" + String.join("\n", tail));
    } catch (IOException e) {
      return new SandboxException(what + ", and its log cannot be read: " + e);
    }
  }

  /** Returns whether none was left to kill. */
  private boolean kill(Collection<Component> components) {
    List<ProcessHandle> left = running(components).toList();
    left.stream().flatMap(Processes::programs).forEach(ProcessHandle::destroyForcibly);
    return left.isEmpty();
  }

  /** nsenter passes no signal on to the program that it has started, but ends with it. */
  private static Stream<ProcessHandle> programs(ProcessHandle process) {
    return process.info().command().filter(command -> command.endsWith("/nsenter")).isPresent()
        ? process.children()
        : Stream.of(process);
  }

  private Stream<ProcessHandle> running(Collection<Component> components) {
    return components.stream().flatMap(component -> find(component).stream());
  }

  /** A recorded process id may have been given to a stranger since, so the arguments must agree. */
  private synchronized Optional<ProcessHandle> find(Component component) {
    ProcessHandle child = children.get(component);
    if (child != null) {
      return Optional.of(child).filter(ProcessHandle::isAlive);
    }
    String sign = directory.state() + File.separator;
    try {
      return ProcessHandle.of(Long.parseLong(Files.readString(pidFile(component)).strip()))
          .filter(process -> process.info().commandLine().orElse("").contains(sign));
    } catch (NoSuchFileException | NumberFormatException _) {
      return Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Path pidFile(Component component) {
    return directory.state(component + ".pid");
  }

  private void setEnvironment(Component component, Map<String, String> environment) {
    environment.keySet().removeIf(FOREIGN_VARIABLE.asMatchPredicate());
    if (component == Component.EXTENDER || component == Component.SECOND_EXTENDER) {
      // JAVA_OPTS holds this program's own options, which favour a quick start over speed.
      environment.put("JAVA_OPTS", environment.getOrDefault("EXTENDER_JAVA_OPTS", ""));
    }
    if (component == Component.DEVICE_PLUGIN_VGPU) {
      environment.remove("JAVA_OPTS");
      environment.put(SimulatedGpus.VARIABLE, directory.gpus().toString());
    }
    if (component == Component.TOPOLOGY_DISCOVERY) {
      environment.remove("JAVA_OPTS");
    }
    if (component == Component.ETCD && System.getProperty("os.arch").equals("aarch64")) {
      environment.put("ETCD_UNSUPPORTED_ARCH", "arm64");
    }
  }
}
