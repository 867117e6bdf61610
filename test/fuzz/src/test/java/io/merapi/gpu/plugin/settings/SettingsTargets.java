package io.merapi.gpu.plugin.settings;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.merapi.fuzz.Target;
import io.merapi.gpu.cdi.ToolkitSpecs;
import io.merapi.gpu.host.MissingException;
import java.util.List;
import java.util.Optional;

/** The device plugins' two ConfigMaps, and the CDI spec of NVIDIA's toolkit. */
public final class SettingsTargets {
  private static final String DEVICES =
      """
      nvidia:
        resourceCountName: volcano.sh/vgpu-number
        deviceSplitCount: 10
        deviceMemoryScaling: 1.5
        gpuMemoryFactor: 2
        knownMigGeometries:
          - models: [A100]
            allowedGeometries: [{group: a, geometries: [{name: 1g.10gb, memory: 10240, count: 7}]}]
      """;
  private static final String NODES =
      """
      {"nodeconfig": [{"name": "node", "operatingmode": "mig", "devicememoryscaling": 1.8,
        "devicesplitcount": 4, "filterdevices": {"uuid": ["GPU-1a2b"], "index": [0]}}]}
      """;

  private static final String TOOLKIT =
      """
      cdiVersion: 0.5.0
      kind: nvidia.com/gpu
      containerEdits:
        env: [A=b]
        deviceNodes: [{path: /dev/nvidia-uvm}]
        mounts: [{hostPath: /usr/lib/libcuda.so.580.1, containerPath: /usr/lib/libcuda.so.580.1}]
      """;

  private SettingsTargets() {}

  public static List<Target> all() {
    return List.of(
        Target.ofText(
                "device-configmap",
                text ->
                    SettingsReader.read(
                        holding(SettingsReader.DEVICE_KEY, text), Optional.empty(), "node", true),
                DEVICES)
            .refusingWith(IllegalArgumentException.class),
        Target.ofText(
                "node-configmap",
                text ->
                    SettingsReader.read(
                        Optional.empty(), holding(SettingsReader.NODE_KEY, text), "node", true),
                NODES)
            .refusingWith(IllegalArgumentException.class),
        Target.ofFile(
                "toolkit-spec",
                "nvidia.yaml",
                folder -> new ToolkitSpecs(List.of(folder)).find("580.1").common(),
                TOOLKIT)
            .refusingWith(MissingException.class));
  }

  private static Optional<ConfigMap> holding(String key, String text) {
    var map = new ConfigMapBuilder().withNewMetadata().withName("any").endMetadata();
    return Optional.of(map.addToData(key, text).build());
  }
}
