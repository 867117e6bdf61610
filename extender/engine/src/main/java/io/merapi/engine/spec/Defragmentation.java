package io.merapi.engine.spec;

/**
 * When running pods may be moved. Times are in milliseconds.
 *
 * @param podsAtOnce the most that one repacking moves
 * @param patience how long a gang must have waited, and must still be expected to
 * @param cooldown how long after its start a pod stays where it is
 */
public record Defragmentation(
    EvictionPolicy.Mode mode,
    int podsAtOnce,
    int podsPerHour,
    long patience,
    long cooldown,
    boolean freesNodes,
    boolean freesRacks) {
  public static final Defragmentation DEFAULT =
      new Defragmentation(EvictionPolicy.Mode.OFF, 4, 20, 2 * 60_000, 30 * 60_000, false, false);
}
