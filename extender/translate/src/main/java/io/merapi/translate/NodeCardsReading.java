package io.merapi.translate;

import io.fabric8.kubernetes.api.model.Node;
import io.merapi.api.Metadata;
import io.merapi.api.vgpu.Card;
import io.merapi.api.vgpu.CardFaults;
import io.merapi.api.vgpu.CardLinks;
import io.merapi.api.vgpu.GpuMode;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.engine.spec.CardSpec;
import io.merapi.engine.spec.NodeCards;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the cards that a node's daemon has published. What is garbled disables them and no more.
 */
final class NodeCardsReading {
  private static final int LONGEST_TEXT = 300;

  private NodeCardsReading() {}

  static NodeCards of(Node node, VgpuResources names, Consumer<String> ignored) {
    Optional<String> problem =
        Metadata.annotation(node, VgpuNames.PROBLEM).map(NodeCardsReading::cut);
    List<Card> cards;
    try {
      cards = Card.parse(Metadata.annotation(node, VgpuNames.REGISTER).orElse(""));
    } catch (IllegalArgumentException garbled) {
      ignored.accept(
          "no card is used, as %s cannot be read: %s"
              .formatted(VgpuNames.REGISTER, garbled.getMessage()));
      return new NodeCards(
          List.of(),
          List.of(),
          VgpuNames.REGISTER + " cannot be read",
          names.memory(),
          names.cores());
    }
    MigReading mig = MigReading.of(node, cards, ignored);
    String label = Metadata.labels(node).get(GpuMode.LABEL);
    if (!cards.stream().filter(Card::healthy).allMatch(card -> goesWith(card, label))) {
      problem =
          Optional.of(
              cut("its %s is %s".formatted(GpuMode.LABEL, label == null ? "absent" : label)));
    }
    problem = problem.or(mig::problem);
    Map<String, String> faults =
        CardFaults.parse(Metadata.annotation(node, VgpuNames.FAULTS).orElse(""));
    return new NodeCards(
        cards.stream().map(card -> describe(card, faults.get(card.uuid()), label, mig)).toList(),
        linksOf(node, cards.size(), ignored),
        problem.orElse(null),
        names.memory(),
        names.cores());
  }

  /** A fault that is left over from another daemon must not get a healthy card's pods evicted. */
  private static CardSpec describe(
      Card card, @Nullable String fault, @Nullable String label, MigReading mig) {
    return new CardSpec(
        card.uuid(),
        card.type(),
        card.shares(),
        card.memory(),
        card.healthy() && goesWith(card, label) && mig.isUsable(card),
        fault == null || card.healthy() ? null : cut(CardFaults.wordsOf(fault)),
        mig.layoutOf(card),
        mig.blockedOn(card));
  }

  private static List<List<Integer>> linksOf(Node node, int cards, Consumer<String> ignored) {
    try {
      return Metadata.annotation(node, VgpuNames.LINKS)
          .map(text -> CardLinks.parse(text, cards))
          .orElse(List.of());
    } catch (IllegalArgumentException garbled) {
      ignored.accept("%s is ignored: %s".formatted(VgpuNames.LINKS, garbled.getMessage()));
      return List.of();
    }
  }

  /** A node that has been given to another daemon keeps its register until that one acts. */
  private static boolean goesWith(Card card, @Nullable String label) {
    return Objects.requireNonNullElse(label, GpuMode.VGPU)
        .equals(MigReading.isMig(card) ? GpuMode.MIG : GpuMode.VGPU);
  }

  private static String cut(String text) {
    return text.length() <= LONGEST_TEXT ? text : text.substring(0, LONGEST_TEXT) + "...";
  }
}
