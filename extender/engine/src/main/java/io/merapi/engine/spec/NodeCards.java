package io.merapi.engine.spec;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The shared GPUs of one node.
 *
 * @param links how well each card reaches each other, where more is better, or empty if not known
 * @param problem why it offers none, or null
 * @param memoryResource the name of the node's total of its cards' memory, sick cards included
 * @param coresResource the same for their cores
 */
public record NodeCards(
    List<CardSpec> cards,
    List<List<Integer>> links,
    @Nullable String problem,
    String memoryResource,
    String coresResource) {
  public static final NodeCards NONE = new NodeCards(List.of(), List.of(), null, "", "");

  public int link(int from, int to) {
    return links.isEmpty() ? 0 : links.get(from).get(to);
  }

  public NodeCards withoutLinks() {
    return new NodeCards(cards, List.of(), problem, memoryResource, coresResource);
  }

  public boolean areAllOffered() {
    return problem == null
        && cards.stream().allMatch(card -> card.healthy() && card.blocked() == 0);
  }

  public boolean hasMig() {
    for (CardSpec card : cards) {
      if (card.isMig()) {
        return true;
      }
    }
    return false;
  }
}
