package io.merapi.server.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.merapi.engine.spec.MeasuredLoad;
import java.io.IOException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/**
 * The series of the node exporter, whose {@code instance} is a node's name, with or without a port.
 */
final class Prometheus implements Source {
  private static final Pattern PORT = Pattern.compile(":\\d+$");

  /** A ratio of two rates is right for a series younger than the window, where one rate is not. */
  private static final String CPU =
      "1 - sum by (instance) (rate(node_cpu_seconds_total{mode=\"idle\",%1$s}[%2$ds]))"
          + " / sum by (instance) (rate(node_cpu_seconds_total{%1$s}[%2$ds]))";

  private static final String MEMORY =
      "max by (instance) (1 - avg_over_time(node_memory_MemAvailable_bytes{%1$s}[%2$ds])"
          + " / node_memory_MemTotal_bytes{%1$s})";

  /** By Prometheus's own clock. The averages live on for a window after an exporter has died. */
  private static final String AGE =
      "time() - max by (instance) (timestamp(node_memory_MemTotal_bytes{%1$s}))";

  private final Endpoint endpoint;
  private final Duration window;

  Prometheus(Endpoint endpoint, Duration window) {
    this.endpoint = endpoint;
    this.window = window;
  }

  @Override
  public int batchSize() {
    return 100;
  }

  @Override
  public Map<String, MeasuredLoad> read(List<String> nodes, long now)
      throws IOException, InterruptedException {
    String matcher =
        nodes.stream()
            .map(Prometheus::escaped)
            .collect(Collectors.joining("|", "instance=~\"(", ")(:[0-9]+)?\""));
    Map<String, Double> cpu = query(CPU, matcher);
    Map<String, Double> memory = query(MEMORY, matcher);
    Map<String, MeasuredLoad> loads = new HashMap<>();
    query(AGE, matcher)
        .forEach((node, age) -> {
          if (Double.isFinite(age)) {
            loads.put(
                node,
                new MeasuredLoad(
                    cpu.getOrDefault(node, Double.NaN),
                    memory.getOrDefault(node, Double.NaN),
                    now - (long) (1000 * Math.clamp(age, 0, 1e9))));
          }
        });
    return loads;
  }

  /** By its number, a character means nothing to the expression, nor to the string around it. */
  private static String escaped(String name) {
    return name.codePoints()
        .mapToObj(each ->
            each < 128 && (Character.isLetterOrDigit(each) || each == '-')
                ? Character.toString(each)
                : "\\\\x{%x}".formatted(each))
        .collect(Collectors.joining());
  }

  private Map<String, Double> query(String template, String matcher)
      throws IOException, InterruptedException {
    String query = template.formatted(matcher, window.toSeconds());
    JsonNode reply =
        endpoint.post(
            "/api/v1/query",
            "application/x-www-form-urlencoded",
            "query=" + URLEncoder.encode(query, UTF_8));
    Map<String, Double> values = new HashMap<>();
    for (JsonNode series : Replies.listAt(reply, "/data/result")) {
      String node = PORT.matcher(Replies.textOf(series.at("/metric/instance"))).replaceFirst("");
      values.merge(node, Replies.numberOf(series.at("/value/1")), Math::max);
    }
    return values;
  }
}
