package io.merapi.e2e.monitoring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Command;
import io.merapi.e2e.fixture.Http;
import io.merapi.e2e.fixture.ShippedQueries;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A real Prometheus. */
final class Prometheus implements AutoCloseable {
  /** Twice over, as after a change of leader the old one's gauges stand until its next scrape. */
  private static final String CONFIGURATION =
      """
      global: {scrape_interval: 2s, evaluation_interval: 2s}
      rule_files: ['%1$s']
      scrape_configs:
        - job_name: merapi
          static_configs:
            - {targets: ['%2$s'], labels: {instance: old}}
            - {targets: ['%2$s'], labels: {instance: new}}
      """;

  private final String address = "127.0.0.1:" + freePort();
  private final Path log;
  private final Process process;

  /** With the shipped rules, it scrapes one extender. */
  Prometheus(URI extender, Path folder) throws IOException {
    this(CONFIGURATION.formatted(ShippedQueries.RULES, extender.getAuthority()), folder);
  }

  Prometheus(String settings, Path folder) throws IOException {
    Path configuration = Files.writeString(folder.resolve("prometheus.yaml"), settings);
    log = folder.resolve("prometheus.log");
    process =
        new ProcessBuilder(
                Command.tool("prometheus").toString(),
                "--config.file=" + configuration,
                "--storage.tsdb.path=" + folder.resolve("data"),
                "--web.listen-address=" + address)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
  }

  String url() {
    return "http://" + address;
  }

  void awaitFirstScrapes() {
    Cluster.await()
        .failFast(() -> assertThat(process.isAlive()).as(Files.readString(log)).isTrue())
        .untilAsserted(() -> assertThat(values("up")).containsExactly(1.0, 1.0));
  }

  /** The value of each series of the result. It fails if the expression is refused. */
  List<Double> values(String expression) {
    return get("query?query=" + URLEncoder.encode(expression, UTF_8))
        .get("result")
        .valueStream()
        .map(series -> Double.valueOf(series.at("/value/1").asString().replace("Inf", "Infinity")))
        .toList();
  }

  /** Each rule, with its name, health and state. */
  List<JsonNode> rules() {
    return get("rules").findParents("health");
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private JsonNode get(String path) {
    HttpResponse<String> answer = Http.get(URI.create(url() + "/api/v1/" + path));
    assertThat(answer.statusCode()).as("%s: %s", path, answer.body()).isEqualTo(200);
    return JsonMapper.shared().readTree(answer.body()).get("data");
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
