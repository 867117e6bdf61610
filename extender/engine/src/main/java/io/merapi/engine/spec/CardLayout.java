package io.merapi.engine.spec;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How a card in MIG mode can be cut.
 *
 * @param slices how many memory slices it has
 * @param profiles those that a container may get, the smallest first
 * @param geometries counts by profile name. The card's instances must stay a subset of one of them,
 *     unless there is none
 */
public record CardLayout(
    int slices, List<CardProfile> profiles, List<Map<String, Integer>> geometries) {
  private static final Comparator<CardProfile> SMALLEST_FIRST =
      Comparator.comparingInt(CardProfile::size)
          .thenComparingInt(CardProfile::cores)
          .thenComparingLong(CardProfile::memory)
          .thenComparing(CardProfile::name);

  /** Leaves out the profiles that no geometry has, and the variants that a plain one covers. */
  public static CardLayout of(
      int slices, List<CardProfile> profiles, List<Map<String, Integer>> geometries) {
    Set<String> named =
        geometries.stream()
            .flatMap(geometry -> geometry.entrySet().stream())
            .filter(count -> count.getValue() > 0)
            .map(Map.Entry::getKey)
            .collect(Collectors.toSet());
    List<CardProfile> allowed =
        profiles.stream()
            .filter(profile -> geometries.isEmpty() || named.contains(profile.name()))
            .toList();
    List<CardProfile> plain = allowed.stream().filter(profile -> !profile.isVariant()).toList();
    return new CardLayout(
        slices,
        allowed.stream()
            .filter(profile ->
                !profile.isVariant() || plain.stream().noneMatch(other -> other.covers(profile)))
            .sorted(SMALLEST_FIRST)
            .toList(),
        geometries);
  }

  /** The smallest with both the memory and the cores, or null. A percentage counts slices. */
  public @Nullable CardProfile profileFor(CardWish.Ask ask) {
    for (CardProfile profile : profiles) {
      boolean hasMemory =
          ask.percentage() > 0
              ? 100 * profile.size() >= ask.percentage() * slices
              : profile.memory() >= ask.memory();
      if (hasMemory && profile.cores() >= ask.cores()) {
        return profile;
      }
    }
    return null;
  }

  /** How many places, of all profiles, lie within the slices of an instance. */
  public int placesWithin(CardCut cut) {
    int places = 0;
    for (CardProfile profile : profiles) {
      for (int start : profile.starts()) {
        places += (CardCut.slicesOf(start, profile.size()) & ~cut.slices()) == 0 ? 1 : 0;
      }
    }
    return places;
  }

  /** Null if the geometries allow no profile at all. */
  public @Nullable CardProfile largest() {
    return profiles.isEmpty() ? null : profiles.getLast();
  }
}
