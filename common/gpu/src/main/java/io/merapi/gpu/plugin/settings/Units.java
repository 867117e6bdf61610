package io.merapi.gpu.plugin.settings;

import io.merapi.api.vgpu.VgpuResources;
import io.merapi.gpu.inventory.Gpu;

/**
 * What the amounts in requests and grants mean.
 *
 * @param memoryFactor the MiB in one unit of {@code vgpu-memory}
 */
public record Units(VgpuResources names, int memoryFactor) {
  public int memoryOf(Gpu card) {
    return card.memoryMib() / memoryFactor;
  }

  public long bytes(int memory) {
    return ((long) memory * memoryFactor) << 20;
  }
}
