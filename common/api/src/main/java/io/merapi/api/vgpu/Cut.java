package io.merapi.api.vgpu;

/**
 * A MIG instance by its profile and its place on the card.
 *
 * @param start its first memory slice, from 0
 * @param size how many memory slices it takes
 */
public record Cut(String profile, int start, int size) {
  /** More memory slices than any card has. A set of them fits the bits of an {@code int}. */
  public static final int MOST_SLICES = 16;

  /** A profile's name is copied into grants, where other signs have meanings. */
  static final String PROFILE_NAME = "[\\w.+-]{1,40}";

  public int last() {
    return start + size - 1;
  }

  public boolean overlaps(Cut other) {
    return start <= other.last() && other.start <= last();
  }

  /** As in a grant: {@code 3g.40gb@4-7}. */
  @Override
  public String toString() {
    return profile + "@" + start + "-" + last();
  }
}
