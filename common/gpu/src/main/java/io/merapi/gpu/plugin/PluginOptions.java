package io.merapi.gpu.plugin;

import io.merapi.gpu.node.NodeOptions;
import io.merapi.kube.StartupException;
import picocli.CommandLine.Option;

/** The flags that name Volcano's ConfigMaps. */
public final class PluginOptions {
  @Option(
      names = "--device-configmap",
      paramLabel = "NAMESPACE/NAME",
      description =
          "Volcano's device configuration, which need not exist. Default: ${DEFAULT-VALUE}.")
  String deviceConfigMap = "kube-system/volcano-vgpu-device-config";

  @Option(
      names = "--node-configmap",
      paramLabel = "NAMESPACE/NAME",
      description =
          "Volcano's node configuration, which need not exist. Default: ${DEFAULT-VALUE}.")
  String nodeConfigMap = "kube-system/volcano-vgpu-node-config";

  /** Throws a {@link StartupException} for flags that make no sense. */
  public void validate() {
    NodeOptions.require(
        deviceConfigMap.matches("[^/]+/[^/]+"), "--device-configmap must be NAMESPACE/NAME");
    NodeOptions.require(
        nodeConfigMap.matches("[^/]+/[^/]+"), "--node-configmap must be NAMESPACE/NAME");
  }
}
