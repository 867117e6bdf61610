package io.merapi.engine;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.protocol.CardUsage;
import io.merapi.engine.spec.CardSpec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Lists the cards with their grants, for metrics. */
final class CardReports {
  private CardReports() {}

  static List<CardUsage> of(Collection<Node> nodes) {
    List<CardUsage> usage = new ArrayList<>();
    for (Node node : nodes) {
      List<CardSpec> cards = node.cards().spec().cards();
      if (!cards.isEmpty()) {
        Map<String, List<CardUsage.Holder>> holders = holdersOn(node);
        cards.forEach(card ->
            usage.add(
                new CardUsage(node.name(), card, holders.getOrDefault(card.uuid(), List.of()))));
      }
    }
    return usage;
  }

  private static Map<String, List<CardUsage.Holder>> holdersOn(Node node) {
    return node.pods().stream()
        .map(Pod::spec)
        .flatMap(pod ->
            pod.grant().shares().stream().map(share -> new CardUsage.Holder(pod.ref(), share)))
        .collect(Collectors.groupingBy(holder -> holder.share().card()));
  }
}
