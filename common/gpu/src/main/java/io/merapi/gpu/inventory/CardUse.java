package io.merapi.gpu.inventory;

import io.merapi.nvml.Device;
import io.merapi.nvml.NvmlException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * What runs on a card now.
 *
 * @param memoryBytes without the part that the driver keeps, where it tells them apart
 * @param busyPercent the part of the time in which a kernel ran; 0 if the card does not say
 * @param processes compute and graphics alike, each once
 */
public record CardUse(String uuid, long memoryBytes, int busyPercent, List<ProcessUse> processes) {
  /** The driver samples about once a second. */
  private static final Duration RECENT = Duration.ofSeconds(3);

  public static CardUse read(String uuid, Device device) throws NvmlException {
    Map<Integer, Integer> busy = device.processes().busyPercent(Instant.now().minus(RECENT));
    List<ProcessUse> processes =
        device.processes().memoryBytes().entrySet().stream()
            .map(held ->
                new ProcessUse(held.getKey(), held.getValue(), busy.getOrDefault(held.getKey(), 0)))
            .toList();
    return new CardUse(uuid, device.memory().used(), device.busyPercent().orElse(0), processes);
  }
}
