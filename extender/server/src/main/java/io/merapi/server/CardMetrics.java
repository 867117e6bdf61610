package io.merapi.server;

import io.merapi.engine.protocol.CardUsage;
import io.merapi.engine.spec.CardCut;
import io.merapi.engine.spec.CardShare;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What is granted of each card, under the names and labels that Volcano's scheduler has, and what
 * it lacks for MIG.
 */
final class CardMetrics {
  private static final String PREFIX = "volcano_vgpu_device_";

  private final Gauges gauges;

  CardMetrics(Gauges gauges) {
    this.gauges = gauges;
  }

  void show(List<CardUsage> cards) {
    showEach("shared_number", cards, usage -> usage.holders().size());
    showEach("allocated_memory", cards, usage -> sum(usage.holders(), CardShare::memory));
    showEach("allocated_cores", cards, usage -> sum(usage.holders(), CardShare::cores));
    showEach("memory_limit", cards, usage -> usage.card().memory());
    showPods("memory_allocation_for_a_certain_pod", cards, CardShare::memory);
    showPods("core_allocation_for_a_certain_pod", cards, CardShare::cores);
    gauges.show("merapi_mig_granted_instances", cards.stream().flatMap(CardMetrics::profileRows));
  }

  private static Stream<MultiGauge.Row<?>> profileRows(CardUsage usage) {
    Map<String, Long> counts =
        usage.holders().stream()
            .flatMap(holder -> Stream.ofNullable(holder.share().cut()))
            .collect(Collectors.groupingBy(CardCut::profile, Collectors.counting()));
    return counts.entrySet().stream()
        .map(count ->
            MultiGauge.Row.of(tagsOf(usage).and("profile", count.getKey()), count.getValue()));
  }

  private void showEach(String name, List<CardUsage> cards, ToLongFunction<CardUsage> value) {
    gauges.show(
        PREFIX + name,
        cards.stream().map(usage -> MultiGauge.Row.of(tagsOf(usage), value.applyAsLong(usage))));
  }

  private void showPods(String name, List<CardUsage> cards, ToLongFunction<CardShare> value) {
    gauges.show(PREFIX + name, cards.stream().flatMap(usage -> podRows(usage, value)));
  }

  private static Stream<MultiGauge.Row<?>> podRows(
      CardUsage usage, ToLongFunction<CardShare> value) {
    Map<Tags, List<CardUsage.Holder>> byPod =
        usage.holders().stream()
            .collect(
                Collectors.groupingBy(holder ->
                    tagsOf(usage)
                        .and(
                            "podName",
                            holder.pod().name(),
                            "podNamespace",
                            holder.pod().namespace())));
    return byPod.entrySet().stream()
        .map(pod -> MultiGauge.Row.of(pod.getKey(), sum(pod.getValue(), value)));
  }

  private static Tags tagsOf(CardUsage usage) {
    return Tags.of("devID", usage.card().uuid(), "NodeName", usage.node());
  }

  private static long sum(List<CardUsage.Holder> holders, ToLongFunction<CardShare> value) {
    return holders.stream().map(CardUsage.Holder::share).mapToLong(value).sum();
  }
}
