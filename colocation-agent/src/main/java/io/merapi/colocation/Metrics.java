package io.merapi.colocation;

import java.util.Map;
import java.util.TreeMap;

/** The daemon's metrics as text, which costs less memory than a registry. */
final class Metrics {
  private final StringBuilder text = new StringBuilder();

  private Metrics() {}

  static String of(String node, Agent.Summary summary, boolean isCurrent) {
    Metrics metrics = new Metrics();
    Map<String, Long> offer = new TreeMap<>();
    summary
        .offer()
        .forEach((kind, amount) ->
            offer.put("{node=\"%s\",resource=\"%s\"}".formatted(node, kind.word()), amount));
    metrics.add(
        "volcano_agent_oversubscription_resource_quantity",
        "What the node lends, in millicores and bytes.",
        offer);
    Map<String, Integer> features = new TreeMap<>();
    summary
        .features()
        .forEach((name, state) ->
            features.put("{feature=\"%s\",state=\"%s\"}".formatted(name, state), 1));
    metrics.add(
        "merapi_colocation_feature", "The state of each feature that is turned on.", features);
    metrics.add("merapi_colocation_current", "Whether the last turn succeeded.", isCurrent);
    metrics.add(
        "merapi_colocation_pressure", "Whether the node takes no batch pod.", summary.isPaused());
    metrics.add(
        "merapi_colocation_configuration_valid",
        "Whether the latest configuration is in use.",
        summary.isConfigurationValid());
    metrics.add(
        "merapi_colocation_evictions_total",
        "Batch pods evicted.",
        Map.of("", summary.evictions()));
    return metrics.text.toString();
  }

  private void add(String name, String help, boolean flag) {
    add(name, help, Map.of("", flag ? 1 : 0));
  }

  private void add(String name, String help, Map<String, ? extends Number> byLabels) {
    text.append(
        "# HELP %1$s %2$s\n# TYPE %1$s %3$s\n"
            .formatted(name, help, name.endsWith("_total") ? "counter" : "gauge"));
    byLabels.forEach(
        (labels, value) -> text.append(name).append(labels).append(' ').append(value).append('\n'));
  }
}
