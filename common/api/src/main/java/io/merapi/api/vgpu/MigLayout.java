package io.merapi.api.vgpu;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * How some like cards can be cut.
 *
 * @param cards their UUIDs
 * @param memoryFactor how many MiB one unit of {@code vgpu-memory} is
 * @param profiles all that the cards have, whatever the geometries allow
 * @param geometries counts by profile name. A card's instances must stay a subset of one of them,
 *     unless there is none
 */
public record MigLayout(
    List<String> cards,
    int memoryFactor,
    List<MigProfile> profiles,
    List<Map<String, Integer>> geometries) {
  /** These two bound the work that one annotation can cause. */
  private static final int MOST_PROFILES = 32;

  private static final int MOST_GEOMETRIES = 128;

  /** Sorts each geometry, so that equal layouts are written alike. */
  public MigLayout {
    geometries = geometries.stream().<Map<String, Integer>>map(TreeMap::new).toList();
  }

  public Optional<MigProfile> profile(String name) {
    return profiles.stream().filter(profile -> profile.name().equals(name)).findFirst();
  }

  /** The profile of an instance, if the cards have that profile, of that size, in that place. */
  public Optional<MigProfile> profileOf(Cut cut) {
    return profile(cut.profile())
        .filter(profile ->
            profile.memorySlices() == cut.size() && profile.starts().contains(cut.start()));
  }

  /** A card's memory slices. */
  public int memorySlices() {
    return profiles.stream()
        .flatMap(profile -> profile.starts().stream().map(profile::at))
        .mapToInt(cut -> cut.last() + 1)
        .max()
        .orElse(1);
  }

  /** In the unit of {@code vgpu-memory}, rounded down. */
  public int memoryOf(MigProfile profile) {
    return profile.mebibytes() / memoryFactor;
  }

  /** In percent of the card's, rounded down. */
  public int coresOf(MigProfile profile) {
    int all = profiles.stream().mapToInt(MigProfile::computeSlices).max().orElse(1);
    return 100 * profile.computeSlices() / all;
  }

  /** What a grant of this instance holds. */
  public Share shareOf(String card, MigProfile profile, int start) {
    return new Share(card, memoryOf(profile), coresOf(profile), profile.at(start));
  }

  /**
   * Whether the profile has both the memory and the cores that are asked for. A percentage counts
   * memory slices, and no amount of memory means all of them.
   */
  public boolean covers(MigProfile profile, VgpuRequest request) {
    long percentage =
        request.percentage() == 0 && request.memory() == 0 ? 100 : request.percentage();
    boolean hasMemory =
        percentage > 0
            ? 100L * profile.memorySlices() >= percentage * memorySlices()
            : memoryOf(profile) >= request.memory();
    return hasMemory && coresOf(profile) >= request.cores();
  }

  /** Throws an {@link IllegalArgumentException} that names what no card could have. */
  void check() {
    if (memoryFactor < 1) {
      throw new IllegalArgumentException("a memoryFactor is " + memoryFactor + ", not 1 or more");
    }
    if (profiles.size() > MOST_PROFILES || geometries.size() > MOST_GEOMETRIES) {
      throw new IllegalArgumentException(
          "a card has more than %d profiles or %d geometries"
              .formatted(MOST_PROFILES, MOST_GEOMETRIES));
    }
    profiles.forEach(MigProfile::check);
    Stream<String> names = profiles.stream().map(MigProfile::name);
    if (names.distinct().count() < profiles.size()) {
      throw new IllegalArgumentException("a card has two profiles of one name");
    }
  }
}
