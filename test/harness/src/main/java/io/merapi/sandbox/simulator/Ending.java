package io.merapi.sandbox.simulator;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.Durations;
import io.merapi.api.Metadata;
import java.time.Duration;
import java.util.Optional;

/** How long a pod runs and how it exits, as its annotations say. */
record Ending(Duration after, int exitCode) {
  /**
   * Empty for a pod that runs until it is deleted. A malformed annotation throws, naming itself.
   */
  static Optional<Ending> of(Pod pod) {
    int exitCode = Metadata.annotation(pod, Simulator.EXIT_CODE).map(Ending::exitCode).orElse(0);
    return Metadata.annotation(pod, Simulator.DURATION)
        .map(text -> new Ending(duration(text), exitCode));
  }

  private static Duration duration(String text) {
    Duration duration;
    try {
      duration = Durations.parse(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(Simulator.DURATION + ": " + e.getMessage(), e);
    }
    if (duration.isNegative()) {
      throw new IllegalArgumentException(
          "%s: \"%s\" is negative".formatted(Simulator.DURATION, text));
    }
    return duration;
  }

  private static int exitCode(String text) {
    if (!text.matches("\\d{1,3}") || Integer.parseInt(text) > 255) {
      throw new IllegalArgumentException(
          "%s: \"%s\" is not a number from 0 to 255".formatted(Simulator.EXIT_CODE, text));
    }
    return Integer.parseInt(text);
  }
}
