package io.merapi.gpu.node;

import io.merapi.api.vgpu.GpuMode;
import io.merapi.gpu.cdi.DriverEdits;
import io.merapi.gpu.cdi.RuntimeEdits;
import io.merapi.gpu.cdi.ToolkitSpecs;
import io.merapi.gpu.health.HealthSettings;
import io.merapi.gpu.host.HostFiles;
import io.merapi.kube.StartupException;
import io.merapi.kube.http.Address;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that every GPU daemon has. */
public final class NodeOptions {
  /** How containers get the driver. */
  public enum Injection {
    CDI,
    RUNTIME
  }

  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description = "The cluster. Default: KUBECONFIG, ~/.kube/config or the pod's own account.")
  @Nullable Path kubeconfig;

  @Option(
      names = "--node-name",
      paramLabel = "NAME",
      description = "This node. Default: the variable NODE_NAME.")
  String nodeName = Objects.requireNonNullElse(System.getenv("NODE_NAME"), "");

  @Option(
      names = "--kubelet-directory",
      paramLabel = "FOLDER",
      description = "Holds device-plugins and pod-resources. Default: ${DEFAULT-VALUE}.")
  Path kubeletDirectory = Path.of("/var/lib/kubelet");

  @Option(
      names = "--state-directory",
      paramLabel = "FOLDER",
      description =
          "Must outlast a reboot, and have this path on the host too. Default: ${DEFAULT-VALUE}.")
  Path stateDirectory;

  @Option(
      names = "--cdi-directory",
      paramLabel = "FOLDER",
      description = "Where the container runtime looks for CDI specs. Default: ${DEFAULT-VALUE}.")
  Path cdiDirectory = Path.of("/var/run/cdi");

  @Option(
      names = "--host-root",
      paramLabel = "FOLDER",
      description = "Where the host's / is mounted. Default: ${DEFAULT-VALUE}.")
  Path hostRoot = Path.of("/");

  @Option(
      names = "--sysfs-directory",
      paramLabel = "FOLDER",
      description = "Where sysfs is mounted. Default: ${DEFAULT-VALUE}.")
  Path sysfs = Path.of("/sys");

  @Option(
      names = "--driver-root",
      paramLabel = "FOLDER",
      description =
          "The host's folder that the driver is installed under. Default: it is searched for.")
  @Nullable Path driverRoot;

  @Option(
      names = "--driver-injection",
      paramLabel = "WAY",
      description =
          "How containers get the driver: cdi, by the toolkit's spec, or runtime, by nvidia-container-runtime. Default: cdi.")
  Injection injection = Injection.CDI;

  @Option(
      names = "--ignore-xid",
      paramLabel = "NUMBER",
      description = "An Xid that never withdraws a card. Repeatable.")
  Set<Integer> ignoredXids = new HashSet<>();

  @Option(
      names = "--fault-xid",
      paramLabel = "NUMBER",
      description = "An Xid that always withdraws a card. Repeatable.")
  Set<Integer> faultXids = new HashSet<>();

  @Option(
      names = "--check-period",
      paramLabel = "DURATION",
      description = "How often the cards and the node's needs are examined. Default: 5s.")
  Duration checkPeriod = HealthSettings.USUAL_PERIOD;

  @Option(
      names = "--monitoring-address",
      paramLabel = "HOST:PORT",
      description = "Serves /metrics, /healthz and /readyz. Default: ${DEFAULT-VALUE}.")
  Address monitoringAddress = new Address("0.0.0.0", 9394);

  private final String mode;

  /** For the daemon of one {@link GpuMode}. */
  public NodeOptions(String mode) {
    this.mode = mode;
    stateDirectory = Path.of("/var/lib/merapi", mode);
  }

  /** Throws a {@link StartupException} for flags that make no sense. */
  public void validate() {
    require(!nodeName.isBlank(), "give --node-name, or set NODE_NAME");

    require(Files.isDirectory(hostRoot), "--host-root " + hostRoot + " is not a folder");
    require(
        checkPeriod.toMillis() >= 100 && checkPeriod.toSeconds() <= 60,
        "--check-period must be from 100ms to 1m");
  }

  public String mode() {
    return mode;
  }

  public String nodeName() {
    return nodeName;
  }

  public Path kubeletDirectory() {
    return kubeletDirectory;
  }

  public Path cdiDirectory() {
    return cdiDirectory;
  }

  public Path sysfs() {
    return sysfs;
  }

  public Injection injection() {
    return injection;
  }

  public Duration checkPeriod() {
    return checkPeriod;
  }

  public HostFiles host() {
    return new HostFiles(hostRoot.toAbsolutePath().normalize());
  }

  /** A path in the state directory, as the container runtime can use it. */
  public Path state(String name) {
    return stateDirectory.toAbsolutePath().normalize().resolve(name);
  }

  HealthSettings health(Supplier<String> library) {
    return new HealthSettings(
        library, sysfs, ignoredXids, faultXids, checkPeriod, HealthSettings.USUAL_PATIENCE);
  }

  /** Finds the edits for a version of the driver. */
  Function<String, DriverEdits> toolkit() {
    return switch (injection) {
      case CDI -> new ToolkitSpecs(List.of(cdiDirectory, host().root().resolve("etc/cdi")))::find;
      case RUNTIME -> _ -> RuntimeEdits.find(host());
    };
  }

  /** Stops the start, unless a rule for the flags holds. */
  public static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new StartupException(otherwise);
    }
  }
}
