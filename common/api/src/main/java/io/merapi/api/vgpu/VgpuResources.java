package io.merapi.api.vgpu;

import java.util.List;

/** The names of the resources, which Volcano's device ConfigMap may change. */
public record VgpuResources(String number, String memory, String percentage, String cores) {
  public static final VgpuResources DEFAULT =
      new VgpuResources(
          "volcano.sh/vgpu-number",
          "volcano.sh/vgpu-memory",
          "volcano.sh/vgpu-memory-percentage",
          "volcano.sh/vgpu-cores");

  public List<String> all() {
    return List.of(number, memory, percentage, cores);
  }
}
