package io.merapi.sandbox;

import io.fabric8.kubernetes.api.model.Node;
import io.merapi.sandbox.cluster.ClusterObjects;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A simulated node with cards, and the folders that its vGPU daemon takes for the node's own. */
record SimulatedWorker(Repository repository, Directory directory) {
  /** Relative to the state folder, where components run: a socket's path has at most 107 bytes. */
  static final String KUBELET_DIRECTORY = "kubelet";

  static Node node() {
    return ClusterObjects.node(ClusterObjects.OWN_NODE, "cpu=16,memory=64Gi");
  }

  /** Installs the driver, and the container toolkit's spec. */
  void prepare() throws IOException {
    String nvml = "libnvidia-ml.so.1";
    Files.copy(
        repository.simulatedGpus(nvml),
        Files.createDirectories(root().resolve("usr/lib64")).resolve(nvml));
    String cards =
        Programs.run(
            "simulated-gpus", SimulatedGpus.command(repository, directory, List.of("list")));
    Path list = Files.writeString(directory.state("cards"), cards);
    Path script = repository.host().resolve("root/usr/local/bin/simulated-driver");
    String spec =
        Programs.run(
            "simulated-driver",
            Programs.command(script, List.of("spec")).redirectInput(list.toFile()));
    Files.writeString(Files.createDirectories(cdi()).resolve("nvidia.yaml"), spec);
  }

  List<String> daemon(Ports ports) {
    return List.of(
        repository.program(Component.DEVICE_PLUGIN_VGPU).toString(),
        "--kubeconfig=" + new Credentials(directory).kubeconfig(Component.DEVICE_PLUGIN_VGPU),
        "--node-name=" + ClusterObjects.OWN_NODE,
        "--kubelet-directory=" + KUBELET_DIRECTORY,
        "--host-root=" + root(),
        "--sysfs-directory=" + directory.gpus().resolve("sys"),
        "--cdi-directory=" + cdi(),
        "--state-directory=" + root().resolve("var/lib/merapi/vgpu"),
        "--limiter-library=" + repository.limiter(),
        "--monitoring-address=" + ports.address(Port.VGPU));
  }

  private Path root() {
    return directory.state(ClusterObjects.OWN_NODE);
  }

  private Path cdi() {
    return root().resolve("var/run/cdi");
  }
}
