package io.merapi.mig;

import io.merapi.api.vgpu.GpuMode;
import io.merapi.gpu.mig.Cutter;
import io.merapi.gpu.node.GpuDaemon;
import io.merapi.gpu.node.GpuNode;
import io.merapi.gpu.node.MigOptions;
import io.merapi.gpu.node.NodeOptions;
import io.merapi.gpu.plugin.PluginOptions;
import io.merapi.gpu.plugin.PluginRole;
import io.merapi.kube.Loop;
import io.merapi.kube.Program;
import java.time.InstantSource;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The {@code device-plugin-mig} program. */
@Command(
    name = "device-plugin-mig",
    description = "Offers a node's GPUs as MIG instances, and cuts each when a pod needs it.")
public final class Main extends Program {
  @Mixin private final NodeOptions options = new NodeOptions(GpuMode.MIG);
  @Mixin private final PluginOptions configMaps = new PluginOptions();
  @Mixin private final MigOptions mig = new MigOptions();

  public static void main(String[] arguments) {
    System.exit(new Main().commandLine().execute(arguments));
  }

  @Override
  public Integer call() {
    configMaps.validate();
    return GpuDaemon.run(
        options, "device-plugin-mig", node -> new PluginRole(node, configMaps, instances(node)));
  }

  private Instances instances(GpuNode node) {
    Cutter cutter = mig.cutter(node.gpus());
    Keeper keeper = new Keeper(cutter, options.checkPeriod(), InstantSource.system());
    Loop keeping = new Loop("keep the MIG instances", options.checkPeriod());
    return new Instances(
        keeper,
        new Fetcher(cutter, keeper, Fetcher.USUAL_PATIENCE),
        mig.edits(),
        keeping,
        node::wake);
  }
}
