package io.merapi.cli.trace;

import java.util.List;

/**
 * What one pod asks for.
 *
 * @param gpuMilli of each of its GPUs, in thousandths
 * @param models those that will do, or none if any will
 */
public record Need(
    long cpuMilli, long memoryMebibytes, int gpus, int gpuMilli, List<String> models) {
  public static final int WHOLE_GPU = 1_000;

  public long totalGpuMilli() {
    return (long) gpus * gpuMilli;
  }

  public boolean isShare() {
    return gpus > 0 && gpuMilli < WHOLE_GPU;
  }
}
