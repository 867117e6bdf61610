package io.merapi.dra.offer;

import io.merapi.gpu.inventory.Gpu;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/**
 * The cards that the operator wants given out in shares. The choice cannot be left to
 * kube-scheduler: it does not count the counters of shares that are allocated already, and would
 * give the same card whole too.
 *
 * @param names indexes and UUIDs in lower case, or {@code all}
 */
public record SharedCards(Set<String> names) {
  public static final SharedCards NONE = new SharedCards(Set.of());
  private static final String ALL = "all";

  /** Throws {@link IllegalArgumentException}, naming what is wrong. */
  public static SharedCards parse(String text) {
    Set<String> names = new TreeSet<>(List.of(text.toLowerCase(Locale.ROOT).split("[,\\s]+", -1)));
    names.remove("");
    if (names.equals(Set.of("none"))) {
      return NONE;
    }
    for (String name : names) {
      if (!name.matches("all|\\d{1,3}|gpu-[0-9a-f-]{36}")) {
        throw new IllegalArgumentException(
            "\"%s\" is no card: give all, none, or indexes and UUIDs with commas".formatted(name));
      }
    }
    return new SharedCards(names);
  }

  boolean includes(Gpu card) {
    return names.contains(ALL) || names.stream().anyMatch(card::isNamed);
  }

  /** The names that fit none of these cards. */
  List<String> strangers(List<Gpu> cards) {
    return names.stream()
        .filter(name -> !name.equals(ALL) && cards.stream().noneMatch(card -> card.isNamed(name)))
        .toList();
  }
}
