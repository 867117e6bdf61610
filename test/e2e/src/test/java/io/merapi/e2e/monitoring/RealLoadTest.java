package io.merapi.e2e.monitoring;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Workloads.deployment;
import static io.merapi.e2e.fixture.Workloads.pod;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Node;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.PodGroupNames;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.e2e.fixture.Reconfiguration;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@OnSandbox
class RealLoadTest {
  private static final String CONFIG_MAP = "volcano-scheduler-configmap";
  private static final String BY_LOAD =
      """
      actions: enqueue, allocate, shuffle
      tiers:
        - plugins:
            - name: gang
            - name: usage
            - name: rescheduling
              arguments:
                interval: 1s
                metricsPeriod: 5s
                labelSelector: {workload: web}
                strategies: [{name: lowNodeUtilization, params: {thresholds: {cpu: 20}, targetThresholds: {cpu: 50}}}]
      defragmentation: {cooldown: 0s}
      metrics: {%s, interval: 1s}
      """;
  private static final String BY_THE_HOUR =
      """
      actions: enqueue, allocate, shuffle
      tiers: [plugins: [name: gang, {name: tdm, arguments: {tdm.revocable-zone.night: %s-%s, tdm.timezone: UTC, tdm.evict.period: 1s}}]]
      """;

  /** The dot in a node's name must not match the dash in that of a busy stranger. */
  @Test
  void aRealPrometheusSteersPlacementAndMoves(Cluster cluster, @TempDir Path folder)
      throws IOException {
    cluster.create(List.of(node("a", "cpu=8,memory=8Gi"), node("b.example", "cpu=8,memory=8Gi")));
    try (NodeExporter nodes = new NodeExporter();
        Prometheus prometheus = new Prometheus(nodes.scrapeConfiguration(), folder);
        Reconfiguration configuration = new Reconfiguration(cluster)) {
      nodes.setCpu("b.example:9100", 0.05);
      nodes.setCpu("b-example", 0.99);
      configuration.use(BY_LOAD.formatted("address: '%s'".formatted(prometheus.url())));
      awaitUnmeasured(cluster, 1);
      nodes.setCpu("a", 0.95);
      awaitUnmeasured(cluster, 0);

      cluster.create(deployment(2, pod("web", "cpu=1")).build());
      assertThat(cluster.awaitRunning("web", 2)).containsOnly("b.example");
      cluster.submit(Gang.named("large").pods(1, "cpu=7"));
      cluster.awaitWaiting("large", "1 node with a CPU load above 80%");
      cluster.deletePods("large");

      nodes.setCpu("a", 0.05);
      nodes.setCpu("b.example:9100", 0.7);
      eventually(
          () -> assertThat(cluster.nodesOf("web")).containsExactlyInAnyOrder("a", "b.example"));
      String group = PodGroupNames.of(cluster.pods("web").getFirst());
      cluster.awaitEvent(group, "Evict", "to be moved to a, as the load of its node is high");
      eventually(() ->
          assertThat(Metadata.annotations(cluster.podGroup(group)))
              .containsKey(Names.RESCHEDULED_AT));

      nodes.die("b.example:9100");
      cluster.awaitEvent(CONFIG_MAP, "LoadUnknown", "requests stand in for the load of b.example");
    }
  }

  @Test
  void aSourceThatIsNotThereStopsNothing(Cluster cluster) {
    cluster.create(node("a", "cpu=8"));
    try (Reconfiguration configuration = new Reconfiguration(cluster)) {
      // A refusal by the extender's role would come before these.
      configuration.use(BY_LOAD.formatted("type: metrics_server"));
      cluster.awaitEvent(CONFIG_MAP, "LoadUnknown", "the cluster does not serve metrics.k8s.io");
      configuration.use(BY_LOAD.formatted("type: prometheus_adaptor"));
      cluster.awaitEvent(CONFIG_MAP, "LoadUnknown", "does not serve the node metric");
      cluster.submit(Gang.named("job").pods(2, "cpu=1"));
      cluster.awaitRunning("job", 2);
    }
  }

  @Test
  void aLentNodeTakesPreemptablePodsAndIsDrainedWhenItsHoursEnd(Cluster cluster) {
    Node lent = node("lent", "cpu=8");
    lent.getMetadata().getLabels().put(Names.REVOCABLE_ZONE, "night");
    cluster.create(lent);
    LocalTime now = LocalTime.now(ZoneOffset.UTC).truncatedTo(ChronoUnit.MINUTES);
    try (Reconfiguration configuration = new Reconfiguration(cluster)) {
      configuration.use(BY_THE_HOUR.formatted(now.minusHours(2), now.plusHours(1)));
      cluster.submit(Gang.named("owner").pods(1, "cpu=1"));
      cluster.create(
          deployment(
                  2,
                  pod("guest", "cpu=1")
                      .editMetadata()
                      .addToAnnotations(Names.PREEMPTABLE, "true")
                      .endMetadata())
              .build());
      assertThat(cluster.awaitRunning("guest", 2)).containsOnly("lent");
      cluster.awaitWaiting("owner", "only for pods marked as preemptable");
      cluster.create(node("own", "cpu=8"));
      assertThat(cluster.awaitRunning("owner", 1)).containsOnly("own");

      configuration.use(BY_THE_HOUR.formatted(now.minusHours(2), now.minusHours(1)));
      eventually(() -> assertThat(cluster.nodesOf("guest")).containsExactly("own", "own"));
      cluster.awaitEvent(
          PodGroupNames.of(cluster.pods("guest").getFirst()),
          "Evict",
          "1 pod evicted as the hours for which its node was lent have ended");
    }
  }

  private static void awaitUnmeasured(Cluster cluster, double nodes) {
    eventually(
        () -> assertThat(cluster.sandbox().metric("merapi_unmeasured_nodes")).contains(nodes));
  }
}
