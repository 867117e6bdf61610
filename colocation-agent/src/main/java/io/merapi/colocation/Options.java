package io.merapi.colocation;

import io.merapi.kube.StartupException;
import io.merapi.kube.http.Address;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The daemon's flags. */
final class Options {
  @Option(
      names = "--node-name",
      paramLabel = "NAME",
      description = "Its node. Default: the variable NODE_NAME.")
  String nodeName = Objects.requireNonNullElse(System.getenv("NODE_NAME"), "");

  @Option(
      names = "--config-map",
      paramLabel = "NAMESPACE/NAME",
      description = "Its configuration. Default: ${DEFAULT-VALUE}.")
  String configMap = "volcano-system/volcano-agent-configuration";

  @Option(
      names = "--cgroup-directory",
      paramLabel = "FOLDER",
      description = "The host's cgroups. Default: ${DEFAULT-VALUE}.")
  Path cgroupDirectory = Path.of("/sys/fs/cgroup");

  @Option(
      names = "--kube-cgroup-root",
      paramLabel = "PATH",
      description = "The cgroup below which kubepods is looked for. Default: ${DEFAULT-VALUE}.")
  String kubeCgroupRoot = "/";

  @Option(
      names = "--oversubscription-ratio",
      paramLabel = "PERCENT",
      description = "How much of the spare capacity is lent. Default: ${DEFAULT-VALUE}.")
  int ratio = 60;

  @Option(
      names = "--include-system-usage",
      description = "Counts what runs outside pods as a service.")
  boolean includesSystem;

  @Option(
      names = "--check-period",
      paramLabel = "DURATION",
      description = "How often use is measured. Default: 2s.")
  Duration checkPeriod = Duration.ofSeconds(2);

  @Option(
      names = "--smoothing",
      paramLabel = "DURATION",
      description =
          "The time constant by which the offer grows. It shrinks six times as fast. Default: 3m.")
  Duration smoothing = Duration.ofMinutes(3);

  @Option(
      names = "--pressure-time",
      paramLabel = "DURATION",
      description =
          "After so long above a high mark nothing is offered, and after twice as long pods are evicted. Default: 30s.")
  Duration pressureTime = Duration.ofSeconds(30);

  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description = "The cluster. Default: KUBECONFIG, ~/.kube/config or the pod's own account.")
  @Nullable Path kubeconfig;

  @Option(
      names = "--monitoring-address",
      paramLabel = "HOST:PORT",
      description = "Serves /metrics, /healthz and /readyz. Default: ${DEFAULT-VALUE}.")
  Address monitoringAddress = new Address("0.0.0.0", 9398);

  final @Nullable String podUid = System.getenv("POD_UID");

  /** Throws a {@link StartupException} for flags that make no sense. */
  void validate() {
    require(!nodeName.isBlank(), "give --node-name, or set NODE_NAME");
    require(configMap.matches("[^/]+/[^/]+"), "--config-map must be NAMESPACE/NAME");
    require(ratio >= 1 && ratio <= 100, "--oversubscription-ratio must be from 1 to 100");
    require(
        checkPeriod.toMillis() >= 100 && checkPeriod.toSeconds() <= 60,
        "--check-period must be from 100ms to 1m");
    require(
        smoothing.toMillis() > 0 && pressureTime.toMillis() > 0,
        "--smoothing and --pressure-time must be above 0");
  }

  private static void require(boolean holds, String complaint) {
    if (!holds) {
      throw new StartupException(complaint);
    }
  }
}
