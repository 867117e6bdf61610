package io.merapi.numa;

import io.merapi.kube.StartupException;
import io.merapi.kube.http.Address;
import io.merapi.numa.machine.Folder;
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
      description = "The node that it runs on. Default: the variable NODE_NAME.")
  String nodeName = Objects.requireNonNullElse(System.getenv("NODE_NAME"), "");

  @Option(
      names = "--host-root",
      paramLabel = "FOLDER",
      description =
          "Holds the host's sys and proc, and the three paths below. Default: ${DEFAULT-VALUE}.")
  Path hostRoot = Path.of("/");

  @Option(
      names = "--kubelet-directory",
      paramLabel = "FOLDER",
      description = "The kubelet's --root-dir. Default: ${DEFAULT-VALUE}.")
  String kubeletDirectory = "/var/lib/kubelet";

  @Option(
      names = "--kubelet-config",
      paramLabel = "FILE",
      description = "In place of the files that the kubelet's flags name.")
  @Nullable String configuration;

  @Option(
      names = "--kubelet-config-dir",
      paramLabel = "FOLDER",
      description = "The same, for a folder of drop-ins.")
  @Nullable String dropIns;

  @Option(
      names = "--check-period",
      paramLabel = "DURATION",
      description = "How often the kubelet is asked while no pod changes. Default: 5s.")
  Duration checkPeriod = Duration.ofSeconds(5);

  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description = "The cluster. Default: KUBECONFIG, ~/.kube/config or the pod's own account.")
  @Nullable Path kubeconfig;

  @Option(
      names = "--monitoring-address",
      paramLabel = "HOST:PORT",
      description = "Serves /metrics, /healthz and /readyz. Default: ${DEFAULT-VALUE}.")
  Address monitoringAddress = new Address("0.0.0.0", 9397);

  /** Throws a {@link StartupException} for flags that make no sense. */
  void validate() {
    if (nodeName.isBlank()) {
      throw new StartupException("give --node-name, or set NODE_NAME");
    }
    if (checkPeriod.toMillis() < 100 || checkPeriod.toSeconds() > 60) {
      throw new StartupException("--check-period must be from 100ms to 1m");
    }
    if (!kubeletFolder().isFolder()) {
      throw new StartupException(
          kubeletFolder() + " is not a folder: see --host-root and --kubelet-directory");
    }
  }

  Folder host() {
    return Folder.root(hostRoot);
  }

  Folder kubeletFolder() {
    return host().at(kubeletDirectory);
  }
}
