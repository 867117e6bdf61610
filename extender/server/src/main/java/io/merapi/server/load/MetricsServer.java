package io.merapi.server.load;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Quantity;
import io.merapi.api.schema.Absent;
import io.merapi.engine.spec.MeasuredLoad;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import tools.jackson.databind.JsonNode;

/** The API {@code metrics.k8s.io}. It has only the latest sample, so the averages are made here. */
final class MetricsServer implements Source {
  private final Aggregated api;
  private final Function<String, Optional<Node>> nodeNamed;
  private final Duration window;
  private final Map<String, Deque<MeasuredLoad>> samples = new HashMap<>();

  MetricsServer(Aggregated api, Function<String, Optional<Node>> nodeNamed, Duration window) {
    this.api = api;
    this.nodeNamed = nodeNamed;
    this.window = window;
  }

  @Override
  public int batchSize() {
    return Integer.MAX_VALUE;
  }

  @Override
  public Map<String, MeasuredLoad> read(List<String> nodes, long now)
      throws IOException, InterruptedException {
    JsonNode reply = api.get("/apis/metrics.k8s.io/v1beta1/nodes");
    if (reply == null) {
      throw new IOException("the cluster does not serve metrics.k8s.io");
    }
    Map<String, MeasuredLoad> loads = new HashMap<>();
    for (JsonNode item : Replies.listAt(reply, "/items")) {
      String name = Replies.textOf(item.at("/metadata/name"));
      nodeNamed
          .apply(name)
          .map(node -> sampleOf(node, item, now))
          .filter(LoadPoller::isCredible)
          .ifPresent(sample -> loads.put(name, averageWith(sample, name)));
    }
    samples.keySet().retainAll(Set.copyOf(nodes));
    return loads;
  }

  private MeasuredLoad averageWith(MeasuredLoad sample, String node) {
    Deque<MeasuredLoad> recent = samples.computeIfAbsent(node, _ -> new ArrayDeque<>());
    if (recent.isEmpty() || recent.getLast().at() < sample.at()) {
      recent.removeIf(each -> each.at() < sample.at() - window.toMillis());
      recent.add(sample);
    }
    return new MeasuredLoad(
        meanOf(recent, MeasuredLoad::cpu),
        meanOf(recent, MeasuredLoad::memory),
        recent.getLast().at());
  }

  private static MeasuredLoad sampleOf(Node node, JsonNode item, long now) {
    return new MeasuredLoad(
        fractionOf(node, item, "cpu"),
        fractionOf(node, item, "memory"),
        Aggregated.timeOf(item.path("timestamp"), now));
  }

  private static double fractionOf(Node node, JsonNode item, String resource) {
    Quantity capacity =
        Absent.asEmpty(node.getStatus() == null ? null : node.getStatus().getCapacity())
            .get(resource);
    return Aggregated.quantityOf(item.path("usage").path(resource))
        / Aggregated.quantityOf(String.valueOf(capacity));
  }

  private static double meanOf(Deque<MeasuredLoad> recent, ToDoubleFunction<MeasuredLoad> figure) {
    return recent.stream().mapToDouble(figure).average().orElseThrow();
  }
}
