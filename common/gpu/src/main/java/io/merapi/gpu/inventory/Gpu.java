package io.merapi.gpu.inventory;

import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;

/**
 * One card.
 *
 * @param minor the number in {@code /dev/nvidiaN}
 * @param index NVML's and nvidia-smi's number, which can change
 * @param model such as {@code NVIDIA A100-SXM4-80GB}
 * @param memoryBytes as nvidia-smi shows it, with the part that the driver keeps
 * @param busId as sysfs spells it: {@code 0000:1a:00.0}
 * @param mig whether MIG mode is on
 */
public record Gpu(
    String uuid,
    int minor,
    int index,
    String model,
    long memoryBytes,
    String busId,
    OptionalInt numaNode,
    boolean mig) {
  public int memoryMib() {
    return Math.toIntExact(memoryBytes >> 20);
  }

  /** What an operator may call it, in lower case: its UUID, and then its index. */
  public List<String> names() {
    return List.of(uuid.toLowerCase(Locale.ROOT), Integer.toString(index));
  }

  /** In any case. */
  public boolean isNamed(String name) {
    return names().contains(name.toLowerCase(Locale.ROOT));
  }
}
