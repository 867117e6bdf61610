package io.merapi.e2e.scheduling;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.sandbox.cluster.ClusterObjects.GPU_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static io.merapi.sandbox.cluster.ClusterObjects.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.e2e.fixture.Reconfiguration;
import io.merapi.e2e.fixture.Sandbox;
import io.merapi.sandbox.Component;
import java.util.List;
import org.junit.jupiter.api.Test;

@OnSandbox
class StoredUsageTest {
  private static final String WHOLE_NODE = "nvidia.com/gpu=8";
  private static final String WITH_HALF_LIFE =
      """
      actions: enqueue, allocate
      tiers: [plugins: [name: gang, name: proportion]]
      fairShare: {halfLife: 1h}
      """;

  @Test
  void aNewcomerGoesFirstEvenAfterARestart(Cluster cluster) {
    var stored =
        cluster
            .client()
            .configMaps()
            .inNamespace(Sandbox.NAMESPACE)
            .withName("volcano-scheduler-usage");
    cluster.create(List.of(node("host", GPU_NODE), queue("elder", 1, "")));
    cluster.submit(Gang.named("past").queue("elder").pods(1, WHOLE_NODE));
    cluster.awaitRunning("past", 1);
    try (Reconfiguration configuration = new Reconfiguration(cluster)) {
      configuration.use(WITH_HALF_LIFE);
      eventually(() -> assertThat(stored.get()).isNotNull().asString().contains("elder"));

      cluster.sandbox().kill(Component.EXTENDER);
      cluster.deletePods("past");
      // Were the past forgotten, this gang would win, as it is the older.
      cluster.submit(Gang.named("again").queue("elder").pods(1, WHOLE_NODE));
      cluster.create(queue("newcomer", 1, ""));
      cluster.submit(Gang.named("first-time").queue("newcomer").pods(1, WHOLE_NODE));
      cluster.sandbox().start(Component.EXTENDER);

      eventually(() -> assertThat(cluster.history().bindings()).hasSize(2));
      assertThat(cluster.history().bindings()).containsExactly("past", "first-time");
    } finally {
      stored.delete();
    }
  }
}
