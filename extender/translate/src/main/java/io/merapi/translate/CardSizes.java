package io.merapi.translate;

import io.merapi.engine.spec.CardRule;
import io.merapi.engine.spec.CardSpec;
import io.merapi.engine.spec.NodeCards;
import io.merapi.engine.spec.NodeRule;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Knows the smallest card that a pod could get, which is what a percentage counts as until it has
 * one.
 */
final class CardSizes {
  private record Question(NodeRule nodes, CardRule cards) {}

  private final Map<String, NodeSpec> nodes = new HashMap<>();
  private final Map<Question, Long> answers = new HashMap<>();
  private boolean hasChanged;

  /** Adds or changes a node; with no spec, removes it. */
  void describeNode(String name, @Nullable NodeSpec spec) {
    NodeSpec next = spec == null || spec.cards().cards().isEmpty() ? null : essenceOf(spec);
    NodeSpec old = next == null ? nodes.remove(name) : nodes.put(name, next);
    if (!Objects.equals(old, next)) {
      answers.clear();
      hasChanged = true;
    }
  }

  /** Whether any answer may have changed since the last call. */
  boolean takeChange() {
    boolean taken = hasChanged;
    hasChanged = false;
    return taken;
  }

  /** Its memory, or 0 if there is no such card. */
  long smallestFor(NodeRule selection, CardRule rule) {
    // Each pod may have a rule of its own.
    if (answers.size() > nodes.size() + 1_000) {
      answers.clear();
    }
    return answers.computeIfAbsent(
        new Question(selection, rule),
        _ ->
            nodes.values().stream()
                .filter(node -> selection.objection(node) == null)
                .flatMap(node -> node.cards().cards().stream())
                .filter(rule::allows)
                .mapToLong(CardSpec::memory)
                .min()
                .orElse(0));
  }

  /** Without what comes and goes, as a change of request drops a pod's plan. */
  private static NodeSpec essenceOf(NodeSpec node) {
    List<CardSpec> cards =
        node.cards().cards().stream()
            .map(card -> new CardSpec(card.uuid(), card.model(), 0, card.memory(), true, null))
            .toList();
    return new NodeSpec(node.name(), node.labels(), List.of(), Resources.NONE)
        .with(new NodeCards(cards, List.of(), null, "", ""));
  }
}
