package io.merapi.server.load;

import io.merapi.engine.spec.MeasuredLoad;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** The two node metrics that Volcano has an adapter serve, each as a fraction. */
final class CustomMetrics implements Source {
  private final Aggregated api;

  CustomMetrics(Aggregated api) {
    this.api = api;
  }

  @Override
  public int batchSize() {
    return Integer.MAX_VALUE;
  }

  @Override
  public Map<String, MeasuredLoad> read(List<String> nodes, long now)
      throws IOException, InterruptedException {
    Map<String, JsonNode> memory = itemsOf("node_memory_usage_avg");
    Map<String, MeasuredLoad> loads = new HashMap<>();
    itemsOf("node_cpu_usage_avg")
        .forEach((node, cpu) -> {
          JsonNode other = memory.get(node);
          if (other != null) {
            loads.put(
                node,
                new MeasuredLoad(
                    Aggregated.quantityOf(cpu.path("value")),
                    Aggregated.quantityOf(other.path("value")),
                    Math.min(
                        Aggregated.timeOf(cpu.path("timestamp"), now),
                        Aggregated.timeOf(other.path("timestamp"), now))));
          }
        });
    return loads;
  }

  private Map<String, JsonNode> itemsOf(String metric) throws IOException, InterruptedException {
    for (String version : List.of("v1beta2", "v1beta1")) {
      JsonNode reply =
          api.get("/apis/custom.metrics.k8s.io/%s/nodes/*/%s".formatted(version, metric));
      if (reply != null) {
        Map<String, JsonNode> items = new HashMap<>();
        Replies.listAt(reply, "/items")
            .forEach(item -> items.put(Replies.textOf(item.at("/describedObject/name")), item));
        return items;
      }
    }
    throw new IOException("custom.metrics.k8s.io does not serve the node metric " + metric);
  }
}
