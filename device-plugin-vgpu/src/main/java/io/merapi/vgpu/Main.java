package io.merapi.vgpu;

import io.merapi.api.vgpu.GpuMode;
import io.merapi.gpu.limiter.LimiterOptions;
import io.merapi.gpu.node.GpuDaemon;
import io.merapi.gpu.node.NodeOptions;
import io.merapi.gpu.plugin.PluginOptions;
import io.merapi.gpu.plugin.PluginRole;
import io.merapi.kube.Program;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The {@code device-plugin-vgpu} program. */
@Command(
    name = "device-plugin-vgpu",
    description = "Offers shares of a node's GPUs, and holds each container to its own.")
public final class Main extends Program {
  @Mixin private final NodeOptions options = new NodeOptions(GpuMode.VGPU);
  @Mixin private final PluginOptions configMaps = new PluginOptions();
  @Mixin private final LimiterOptions limiting = new LimiterOptions();

  public static void main(String[] arguments) {
    System.exit(new Main().commandLine().execute(arguments));
  }

  @Override
  public Integer call() {
    configMaps.validate();
    limiting.validate();
    return GpuDaemon.run(
        options,
        "device-plugin-vgpu",
        node ->
            new PluginRole(
                node,
                configMaps,
                new Shares(
                    limiting.limiter(options), limiting.allowsOptOut(), node.events()::warning)));
  }
}
