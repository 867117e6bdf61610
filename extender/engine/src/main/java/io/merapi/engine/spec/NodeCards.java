package io.merapi.engine.spec;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The shared GPUs of one node.
 *
 * @param links how well each card reaches each other, where more is better, or empty if not known
 * @param problem why it offers none, or null
 */
public record NodeCards(List<CardSpec> cards, List<List<Integer>> links, @Nullable String problem) {
  public static final NodeCards NONE = new NodeCards(List.of(), List.of(), null);

  public int link(int from, int to) {
    return links.isEmpty() ? 0 : links.get(from).get(to);
  }

  public boolean hasFaults() {
    return cards.stream().anyMatch(card -> card.fault() != null);
  }
}
