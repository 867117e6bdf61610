package io.merapi.nvml;

import java.util.List;

/**
 * A size of MIG instance that a card offers.
 *
 * @param name such as {@code 1g.10gb} or {@code 1g.10gb+me}
 * @param id as nvidia-smi lists it
 * @param starts the memory slices at which an instance may begin, in rising order
 */
public record MigProfile(
    String name,
    int id,
    int memoryMib,
    int computeSlices,
    int memorySlices,
    List<Integer> starts,
    int mostInstances,
    int multiprocessors,
    Engines engines) {
  /** How many an instance has of each kind. */
  public record Engines(int copy, int decoders, int encoders, int jpeg, int opticalFlow) {}

  /**
   * Whether the name has no suffix, such as {@code +me} or {@code -me}. Profiles that have one
   * compete for engines, which their places do not show.
   */
  public boolean isPlain() {
    return !name.contains("+") && !name.contains("-");
  }
}
