package io.merapi.cli.trace;

/** A node. Its model is that of its GPUs. */
public record Machine(String name, long cpuMilli, long memoryMebibytes, int gpus, String model) {
  public Machine withPrefix(String prefix) {
    return new Machine(prefix + name, cpuMilli, memoryMebibytes, gpus, model);
  }
}
