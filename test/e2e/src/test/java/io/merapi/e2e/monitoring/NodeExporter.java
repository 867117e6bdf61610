package io.merapi.e2e.monitoring;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;

/** Serves the node exporter's series for nodes of two CPUs, whose load a test sets. */
final class NodeExporter implements AutoCloseable {
  private static final String SERIES =
      """
      node_cpu_seconds_total{instance="%1$s",cpu="0",mode="idle"} %2$s
      node_cpu_seconds_total{instance="%1$s",cpu="1",mode="idle"} %2$s
      node_cpu_seconds_total{instance="%1$s",cpu="0",mode="user"} %3$s
      node_cpu_seconds_total{instance="%1$s",cpu="1",mode="user"} %3$s
      node_memory_MemTotal_bytes{instance="%1$s"} 1000
      node_memory_MemAvailable_bytes{instance="%1$s"} 900
      """;

  private static final class Counters {
    double load;
    double idle;
    double busy;
  }

  private final Map<String, Counters> byInstance = new HashMap<>();
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

  NodeExporter() throws IOException {
    server.createContext("/metrics", this::serve);
    server.start();
  }

  String scrapeConfiguration() {
    return """
    global: {scrape_interval: 500ms}
    scrape_configs: [{job_name: nodes, honor_labels: true, static_configs: [targets: ['127.0.0.1:%d']]}]
    """
        .formatted(server.getAddress().getPort());
  }

  synchronized void setCpu(String instance, double load) {
    byInstance.computeIfAbsent(instance, _ -> new Counters()).load = load;
  }

  synchronized void die(String instance) {
    byInstance.remove(instance);
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private synchronized void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(200, 0);
      for (Map.Entry<String, Counters> each : byInstance.entrySet()) {
        Counters counters = each.getValue();
        counters.idle += 1 - counters.load;
        counters.busy += counters.load;
        exchange
            .getResponseBody()
            .write(SERIES.formatted(each.getKey(), counters.idle, counters.busy).getBytes(UTF_8));
      }
    }
  }
}
