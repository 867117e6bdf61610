package io.merapi.gpu.inventory;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * A node's cards.
 *
 * @param cards in minor order
 * @param links a square table in the order of {@code cards}, with the values of {@code CardLinks}
 * @param unreadable a sentence for each card that the driver counts but cannot describe
 */
public record Inventory(
    String driverVersion, List<Gpu> cards, List<List<Integer>> links, List<String> unreadable) {
  public static final Inventory EMPTY = new Inventory("", List.of(), List.of(), List.of());

  /** The same with only some of the cards, and the links among those. */
  public Inventory only(Predicate<Gpu> wanted) {
    List<Integer> kept =
        IntStream.range(0, cards.size()).filter(at -> wanted.test(cards.get(at))).boxed().toList();
    return new Inventory(
        driverVersion,
        kept.stream().map(cards::get).toList(),
        kept.stream().map(row -> kept.stream().map(links.get(row)::get).toList()).toList(),
        unreadable);
  }
}
