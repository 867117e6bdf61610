package io.merapi.e2e.monitoring;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Workloads.WHOLE_NODE;
import static io.merapi.e2e.fixture.Workloads.priorityClass;
import static io.merapi.sandbox.cluster.ClusterObjects.GPU_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static io.merapi.sandbox.cluster.ClusterObjects.queue;
import static io.merapi.sandbox.cluster.ClusterObjects.rack;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Node;
import io.merapi.api.vgpu.Card;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.e2e.fixture.ShippedQueries;
import io.merapi.e2e.fixture.ShippedQueries.Exporter;
import io.merapi.e2e.fixture.ShippedQueries.Query;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The daemons and the hub do not run here. Their own tests check that they serve what the queries
 * name.
 */
@OnSandbox
class PrometheusTest {
  private final Cluster cluster;

  PrometheusTest(Cluster cluster) {
    this.cluster = cluster;
  }

  @Test
  void everyDashboardAndAlertWorksOnWhatTheSchedulerServes(@TempDir Path folder)
      throws IOException {
    try (Prometheus prometheus = new Prometheus(cluster.sandbox().endpoint("METRICS"), folder)) {
      cluster.create(rack("rack", 2, GPU_NODE));
      cluster.create(
          List.of(sharedNode(), queue("team", 1, "nvidia.com/gpu=14"), priorityClass("high", 1)));
      prometheus.awaitFirstScrapes();
      // A rate needs a sample from before.
      eventually(() ->
          assertThat(prometheus.values("merapi_gang_wait_seconds_count{queue_name='team'}"))
              .hasSize(2));

      preemptShareAndWait();

      panelsShowTheFigures(prometheus);
      everyQueryHasData(prometheus);
      rulesAreEvaluated(prometheus);
      seriesGoWithTheirGang(prometheus);
    }
  }

  /** Leaves three GPUs free on each of two nodes, and a pod that needs four. */
  private void preemptShareAndWait() {
    cluster.submit(Gang.named("victim").queue("team").pods(1, WHOLE_NODE));
    cluster.submit(Gang.named("serve").queue("team").pods(1, "volcano.sh/vgpu-memory=25"));
    cluster.awaitRunning("victim", 1);
    cluster.awaitRunning("serve", 1);
    cluster.submit(
        Gang.named("urgent").queue("team").priorityClass("high").pods(2, "nvidia.com/gpu=5"));
    cluster.awaitRunning("urgent", 2);
    cluster.submit(Gang.named("waits").queue("team").pods(1, "nvidia.com/gpu=4"));
    cluster.awaitWaiting("waits", "nvidia.com/gpu");
  }

  private static void panelsShowTheFigures(Prometheus prometheus) {
    Map.of(
            "Waiting gangs", List.of(1.0, 1.0),
            "$resource", List.of(10.0, 6.0, 0.0),
            "Most free $resource in one place", List.of(3.0, 6.0),
            "Cards", List.of(1.0),
            "Memory granted", List.of(0.25))
        .forEach((title, figures) ->
            eventually(() ->
                assertThat(shownBy(title, prometheus))
                    .as(title)
                    .containsExactlyInAnyOrderElementsOf(figures)));
    eventually(() ->
        assertThat(shownBy("$resource held, of the most possible", prometheus))
            .contains(10 / 14.0));
    Stream.of("Longest wait", "GPU-hours lost in the last day")
        .forEach(title ->
            eventually(() ->
                assertThat(shownBy(title, prometheus)).as(title).anyMatch(value -> value > 0)));
  }

  private static void everyQueryHasData(Prometheus prometheus) {
    ShippedQueries.all().stream()
        .flatMap(query -> query.selectors().stream())
        .distinct()
        .filter(selector -> !Exporter.anyServes(selector))
        .forEach(selector ->
            eventually(() -> assertThat(prometheus.values(selector)).as(selector).isNotEmpty()));
    for (Query query : ShippedQueries.ofDashboards()) {
      boolean needsADaemon = query.selectors().stream().anyMatch(Exporter::anyServes);
      eventually(() ->
          assertThat(prometheus.values(query.expression()).stream().anyMatch(Double::isFinite))
              .as("whether %s has data", query)
              .isEqualTo(!needsADaemon));
    }
  }

  private static void rulesAreEvaluated(Prometheus prometheus) {
    eventually(
        () -> assertThat(prometheus.values("ALERTS{alertname='MerapiGpusFragmented'}")).hasSize(1));
    eventually(() ->
        assertThat(prometheus.rules())
            .hasSameSizeAs(ShippedQueries.ofAlerts())
            .allSatisfy(rule -> assertThat(rule.get("health").asString()).isEqualTo("ok")));
  }

  private void seriesGoWithTheirGang(Prometheus prometheus) {
    String lacking = "max(volcano_unschedule_task_count{job_id='waits'})";
    eventually(() -> assertThat(prometheus.values(lacking)).containsExactly(1.0));

    cluster.client().resource(cluster.podGroup("waits")).delete();

    eventually(() -> assertThat(prometheus.values(lacking)).isEmpty());
  }

  /** What the panels of this title show. */
  private static List<Double> shownBy(String title, Prometheus prometheus) {
    return ShippedQueries.ofDashboards().stream()
        .filter(query -> query.title().equals(title))
        .flatMap(query -> prometheus.values(query.expression()).stream())
        .toList();
  }

  private static Node sharedNode() {
    Node node =
        node(
            "shared",
            "cpu=8,volcano.sh/vgpu-number=10,volcano.sh/vgpu-memory=100,volcano.sh/vgpu-cores=100");
    Card card = new Card("GPU-0", 10, 100, "NVIDIA-A30", true, Card.SHARED_MODE);
    node.getMetadata().getAnnotations().put(VgpuNames.REGISTER, Card.format(List.of(card)));
    return node;
  }
}
