package io.merapi.gpu.health;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.function.Supplier;

/**
 * How the cards are watched.
 *
 * @param library gives NVML's path, or a bare name for the system's loader to find. It is asked
 *     before each load. The message of an exception that it throws becomes the state's problem.
 * @param sysfs normally {@code /sys}
 * @param ignoredXids never withdraw a card
 * @param faultXids always withdraw a card, unless they are also ignored
 * @param period how often the cards are examined, and an absent driver is sought
 * @param patience how long the driver may take over a call before it counts as hung
 */
public record HealthSettings(
    Supplier<String> library,
    Path sysfs,
    Set<Integer> ignoredXids,
    Set<Integer> faultXids,
    Duration period,
    Duration patience) {
  public static final Duration USUAL_PERIOD = Duration.ofSeconds(5);

  /** Without persistence mode, the driver takes seconds to start each card. */
  public static final Duration USUAL_PATIENCE = Duration.ofSeconds(60);
}
