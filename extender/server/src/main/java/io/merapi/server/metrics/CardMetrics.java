package io.merapi.server.metrics;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.merapi.engine.protocol.Usage;
import io.merapi.engine.spec.CardCut;
import io.merapi.engine.spec.CardShare;
import io.merapi.engine.spec.CardSpec;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * What is granted of each card, under the names and labels that Volcano's scheduler has, and what
 * it lacks for MIG.
 */
final class CardMetrics {
  private static final String PREFIX = "volcano_vgpu_device_";

  /** One container's share, and the labels of its pod. */
  private record Holder(Labels pod, CardShare share) {}

  private CardMetrics() {}

  static void show(Usage.SharedNode node, Gauges gauges) {
    Map<String, List<Holder>> byCard =
        node.pods().stream()
            .flatMap(pod -> {
              Labels labels =
                  Labels.of("podNamespace", pod.ref().namespace(), "podName", pod.ref().name());
              return pod.grant().shares().stream().map(share -> new Holder(labels, share));
            })
            .collect(groupingBy(holder -> holder.share().card()));
    // A node that lists a card twice must not cost every scrape, as a repeated series would.
    Set<String> shown = new HashSet<>();
    for (CardSpec card : node.cards()) {
      if (shown.add(card.uuid())) {
        Labels labels = Labels.of("devID", card.uuid(), "NodeName", node.name());
        List<Holder> holders = byCard.getOrDefault(card.uuid(), List.of());
        showCard(card, labels, holders, gauges);
        holders.stream()
            .collect(groupingBy(Holder::pod))
            .forEach((pod, containers) -> showPod(labels.merge(pod), containers, gauges));
      }
    }
  }

  private static void showCard(CardSpec card, Labels labels, List<Holder> holders, Gauges gauges) {
    gauges.add(PREFIX + "shared_number", "The containers on the card", labels, holders.size());
    gauges.add(
        PREFIX + "allocated_memory",
        "The memory that is granted",
        labels,
        sum(holders, CardShare::memory));
    gauges.add(
        PREFIX + "allocated_cores",
        "The cores that are granted, in percent",
        labels,
        sum(holders, CardShare::cores));
    gauges.add(PREFIX + "memory_limit", "The card's memory", labels, (double) card.memory());
    holders.stream()
        .flatMap(holder -> Stream.ofNullable(holder.share().cut()))
        .collect(groupingBy(CardCut::profile, counting()))
        .forEach((profile, count) ->
            gauges.add(
                "merapi_mig_granted_instances",
                "The MIG instances that are granted",
                labels.add("profile", profile),
                count.doubleValue()));
  }

  private static void showPod(Labels labels, List<Holder> containers, Gauges gauges) {
    gauges.add(
        PREFIX + "memory_allocation_for_a_certain_pod",
        "The memory that the pod is granted",
        labels,
        sum(containers, CardShare::memory));
    gauges.add(
        PREFIX + "core_allocation_for_a_certain_pod",
        "The cores that the pod is granted, in percent",
        labels,
        sum(containers, CardShare::cores));
  }

  private static double sum(List<Holder> holders, ToLongFunction<CardShare> value) {
    return (double) holders.stream().map(Holder::share).mapToLong(value).sum();
  }
}
