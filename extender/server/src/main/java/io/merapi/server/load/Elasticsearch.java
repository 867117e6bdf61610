package io.merapi.server.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.merapi.engine.spec.MeasuredLoad;
import io.merapi.translate.configuration.MetricsSource;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The documents of Metricbeat's system module. */
final class Elasticsearch implements Source {
  private static final String TIME = "@timestamp";

  private final Endpoint endpoint;
  private final MetricsSource settings;

  Elasticsearch(Endpoint endpoint, MetricsSource settings) {
    this.endpoint = endpoint;
    this.settings = settings;
  }

  @Override
  public int batchSize() {
    return 500;
  }

  @Override
  public Map<String, MeasuredLoad> read(List<String> nodes, long now)
      throws IOException, InterruptedException {
    JsonNode reply =
        endpoint.post(
            "/%s/_search".formatted(URLEncoder.encode(settings.index(), UTF_8)),
            "application/json",
            searchFor(nodes));
    if (Replies.textOf(reply.path("timed_out")).equals("true")) {
      throw new IOException("its search timed out");
    }
    if (Replies.numberOf(reply.at("/_shards/total")) == 0) {
      throw new IOException("it has no index " + settings.index());
    }
    Map<String, MeasuredLoad> loads = new HashMap<>();
    for (JsonNode bucket : Replies.listAt(reply, "/aggregations/nodes/buckets")) {
      loads.put(
          Replies.textOf(bucket.path("key")),
          new MeasuredLoad(
              Replies.numberOf(bucket.at("/cpu/value")),
              Replies.numberOf(bucket.at("/memory/value")),
              Math.clamp((long) Replies.numberOf(bucket.at("/latest/value")), 0, now)));
    }
    return loads;
  }

  private String searchFor(List<String> nodes) {
    Object recent =
        Map.of(
            "range",
            Map.of(TIME, Map.of("gte", "now-%ds".formatted(settings.window().toSeconds()))));
    Object named = Map.of("terms", Map.of(settings.hostField(), nodes));
    Object byNode =
        Map.of(
            "terms", Map.of("field", settings.hostField(), "size", nodes.size()),
            "aggs",
                Map.of(
                    "cpu",
                    of("avg", "host.cpu.usage"),
                    "memory",
                    of("avg", "system.memory.actual.used.pct"),
                    "latest",
                    of("max", TIME)));
    return JsonMapper.shared()
        .writeValueAsString(
            Map.of(
                "size",
                0,
                "query",
                Map.of("bool", Map.of("filter", List.of(recent, named))),
                "aggs",
                Map.of("nodes", byNode)));
  }

  private static Object of(String aggregation, String field) {
    return Map.of(aggregation, Map.of("field", field));
  }
}
