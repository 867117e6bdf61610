package io.merapi.dra;

import io.merapi.api.vgpu.GpuMode;
import io.merapi.gpu.node.GpuDaemon;
import io.merapi.gpu.node.MigOptions;
import io.merapi.gpu.node.NodeOptions;
import io.merapi.kube.Program;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code dra-driver} program. */
@Command(
    name = "dra-driver",
    description = "Offers a node's GPUs through Dynamic Resource Allocation.")
public final class Main extends Program {
  @Mixin private final NodeOptions node = new NodeOptions(GpuMode.DRA);
  @Mixin private final MigOptions mig = new MigOptions();
  @Mixin private final ShareOptions shares = new ShareOptions();

  @Option(
      names = "--runtime-socket",
      paramLabel = "FILE",
      description =
          "Where on the host to ask containerd whether it has CDI on. Repeatable. Default: ${DEFAULT-VALUE}.")
  List<Path> runtimeSockets =
      List.of(
          Path.of("/run/containerd/containerd.sock"),
          Path.of("/run/k3s/containerd/containerd.sock"));

  public static void main(String[] arguments) {
    System.exit(new Main().commandLine().execute(arguments));
  }

  @Override
  public Integer call() {
    NodeOptions.require(
        node.injection() == NodeOptions.Injection.CDI,
        "--driver-injection must be cdi: one variable cannot name the cards of several claims");
    shares.validate();
    return GpuDaemon.run(
        node, "dra-driver", taken -> new Driver(taken, mig, shares, runtimeSockets));
  }
}
