package io.merapi.engine.spec;

/**
 * A MIG instance by its profile and its place on the card.
 *
 * @param start its first memory slice
 * @param size how many memory slices it takes
 */
public record CardCut(String profile, int start, int size) {
  /** A bit for each of its memory slices. */
  public int slices() {
    return slicesOf(start, size);
  }

  public static int slicesOf(int start, int size) {
    return ((1 << size) - 1) << start;
  }
}
