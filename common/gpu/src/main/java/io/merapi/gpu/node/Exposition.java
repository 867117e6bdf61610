package io.merapi.gpu.node;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Prometheus's text format. Every series is made anew for each scrape, as pods come and go, so a
 * registry would only cost memory.
 */
public final class Exposition {
  private final Map<Metric, StringBuilder> samples = new LinkedHashMap<>();

  /** A name that ends in {@code _total} is a counter, and any other a gauge. */
  public record Metric(String name, String help) {}

  /** Label values are names of objects and cards, in which nothing needs escaping. */
  public void add(Metric metric, Map<String, String> labels, long value) {
    String pairs =
        new TreeMap<>(labels)
            .entrySet().stream()
                .map(label -> label.getKey() + "=\"" + label.getValue() + '"')
                .collect(Collectors.joining(","));
    samples
        .computeIfAbsent(metric, Exposition::heading)
        .append(metric.name())
        .append(pairs.isEmpty() ? "" : "{" + pairs + "}")
        .append(' ')
        .append(value)
        .append('\n');
  }

  @Override
  public String toString() {
    return String.join("", samples.values());
  }

  private static StringBuilder heading(Metric metric) {
    String type = metric.name().endsWith("_total") ? "counter" : "gauge";
    return new StringBuilder(
        "# HELP %1$s %2$s\n# TYPE %1$s %3$s\n".formatted(metric.name(), metric.help(), type));
  }
}
