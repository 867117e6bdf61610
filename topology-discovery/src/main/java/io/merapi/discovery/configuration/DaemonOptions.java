package io.merapi.discovery.configuration;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.kube.Clients;
import io.merapi.kube.Heap;
import io.merapi.kube.StartupException;
import io.merapi.kube.http.Address;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that the controller and the per-node mode both have. */
public final class DaemonOptions {
  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description = "The cluster. Default: KUBECONFIG, ~/.kube/config or the pod's own account.")
  private @Nullable Path kubeconfig;

  @Option(
      names = "--host-root",
      paramLabel = "FOLDER",
      description =
          "Where the host's / is mounted, whose programs are run. Default: ${DEFAULT-VALUE}.")
  private Path hostRoot = Path.of("/");

  @Option(
      names = "--monitoring-address",
      paramLabel = "HOST:PORT",
      description = "Serves /metrics, /healthz and /readyz. Default: ${DEFAULT-VALUE}.")
  private Address monitoringAddress = new Address("0.0.0.0", 9396);

  /** A daemon's first step. A command that ends by itself has no need to keep its heap small. */
  public KubernetesClient start() {
    Heap.keepSmall();
    return Clients.connect(kubeconfig);
  }

  public Path hostRoot() {
    if (!Files.isDirectory(hostRoot)) {
      throw new StartupException("--host-root " + hostRoot + " is not a folder");
    }
    return hostRoot.toAbsolutePath().normalize();
  }

  public Address monitoringAddress() {
    return monitoringAddress;
  }
}
