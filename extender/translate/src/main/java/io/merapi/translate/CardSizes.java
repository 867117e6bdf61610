package io.merapi.translate;

import io.merapi.engine.spec.CardRule;
import io.merapi.engine.spec.CardSpec;
import io.merapi.engine.spec.NodeCards;
import io.merapi.engine.spec.NodeRule;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.Resources;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Knows the kinds of card that a pod could get. Until it has one, a percentage or a MIG instance
 * counts as the least that it would come to on any of them.
 */
final class CardSizes {
  private record Question(NodeRule nodes, CardRule cards) {}

  private static final int MOST_TO_REVIEW = 32;

  private final Map<String, NodeSpec> nodes = new HashMap<>();
  private final Map<Question, Set<CardSpec>> answers = new HashMap<>();
  private final Set<String> migNodes = new HashSet<>();
  private boolean haveNodesChanged;
  private boolean hasChanged;

  /** Whether there are answers in use that are no longer remembered. */
  private boolean hasForgotten;

  /** Adds or changes a node; with no spec, removes it. */
  void describeNode(String name, @Nullable NodeSpec spec) {
    NodeSpec next = spec == null || spec.cards().cards().isEmpty() ? null : essenceOf(spec);
    NodeSpec old = next == null ? nodes.remove(name) : nodes.put(name, next);
    haveNodesChanged |= !Objects.equals(old, next);
    boolean hadMig = hasMig();
    if (next != null && next.cards().hasMig()) {
      migNodes.add(name);
    } else {
      migNodes.remove(name);
    }
    hasChanged |= hadMig != hasMig();
  }

  boolean hasMig() {
    return !migNodes.isEmpty();
  }

  /** Whether any answer may have changed since the last call. */
  boolean takeChange() {
    review();
    boolean taken = hasChanged;
    hasChanged = false;
    hasForgotten &= !taken;
    return taken;
  }

  /** Cards with only their memory and layout. */
  Set<CardSpec> kindsFor(NodeRule selection, CardRule rule) {
    review();
    // Each pod may have a rule of its own.
    if (answers.size() > nodes.size() + 1_000) {
      answers.clear();
      hasForgotten = true;
    }
    return answers.computeIfAbsent(new Question(selection, rule), this::answer);
  }

  /** Most nodes that come or go are like others, and then no pod need be described again. */
  private void review() {
    if (haveNodesChanged) {
      haveNodesChanged = false;
      if (hasForgotten
          || answers.size() > MOST_TO_REVIEW
          || answers.entrySet().stream()
              .anyMatch(known -> !known.getValue().equals(answer(known.getKey())))) {
        answers.clear();
        hasChanged = true;
      }
    }
  }

  private Set<CardSpec> answer(Question question) {
    return nodes.values().stream()
        .filter(node -> question.nodes().objection(node) == null)
        .flatMap(node -> node.cards().cards().stream())
        .filter(question.cards()::allows)
        .map(card -> new CardSpec("", "", 0, card.memory(), true, null, card.layout(), 0))
        .collect(Collectors.toSet());
  }

  /** Without what comes and goes, as a change of request drops a pod's plan. */
  private static NodeSpec essenceOf(NodeSpec node) {
    List<CardSpec> cards =
        node.cards().cards().stream()
            .map(card ->
                new CardSpec(
                    card.uuid(), card.model(), 0, card.memory(), true, null, card.layout(), 0))
            .toList();
    return new NodeSpec(node.name(), node.labels(), List.of(), Resources.NONE)
        .with(new NodeCards(cards, List.of(), null, "", ""));
  }
}
