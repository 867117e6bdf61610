package io.merapi.e2e.scheduling;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Workloads.deployment;
import static io.merapi.e2e.fixture.Workloads.pod;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.merapi.api.batch.JobPhase;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.Jobs;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.e2e.fixture.Reconfiguration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@OnSandbox
class DefragmentationTest {
  private static final String MOVING =
      """
      actions: enqueue, allocate
      tiers: [plugins: [name: gang, name: binpack]]
      defragmentation: {mode: "%s", patience: 0s, cooldown: 0s}
      """;

  /** C16. A Deployment makes its new pod while the old one ends, and a Job only afterwards. */
  @Test
  void twoMovesStartAJobThatNoNodeHadRoomFor(Cluster cluster) {
    fill(cluster, "a", 4, 2, 1);
    fill(cluster, "c", 4, 2, 1);
    cluster.create(node("b", "cpu=8,nvidia.com/gpu=6"));
    cluster.create(deployment(1, pod("b4", "nvidia.com/gpu=4")).build());
    Jobs moved = Jobs.named(cluster, "b2").task("worker", 1, "nvidia.com/gpu=2").submit();
    moved.awaitPhase(JobPhase.RUNNING);
    cluster.awaitRunning("b4", 1);
    List.of("a", "b", "c").forEach(name -> growToEightGpus(cluster, name));

    try (Reconfiguration configuration = new Reconfiguration(cluster)) {
      configuration.use(MOVING.formatted("dry-run"));
      cluster.submit(Gang.named("late").pods(1, "nvidia.com/gpu=4"));
      cluster.awaitEvent(
          "late", "EvictDryRun", "would be evicted", "1 pod of " + cluster.namespace() + "/b2");
      assertThat(moved.creations()).isEqualTo(Map.of("worker-0", 1L));

      configuration.use(MOVING.formatted("on"));

      assertThat(cluster.awaitRunning("late", 1)).containsExactly("b");
      eventually(() ->
          assertThat(moved.pods())
              .singleElement()
              .extracting(each -> each.getSpec().getNodeName())
              .isIn("a", "c"));
      eventually(
          () -> assertThat(cluster.nodesOf("a1")).hasSize(1).isEqualTo(cluster.nodesOf("c1")));
      assertThat(cluster.history().bindings()).hasSize(8 + 2 + 1);
      assertThat(moved.status().retryCount()).isZero();
    }
  }

  private static void fill(Cluster cluster, String node, int... sizes) {
    cluster.create(node(node, "cpu=8,nvidia.com/gpu=" + IntStream.of(sizes).sum()));
    IntStream.of(sizes)
        .forEach(size ->
            cluster.create(deployment(1, pod(node + size, "nvidia.com/gpu=" + size)).build()));
    IntStream.of(sizes).forEach(size -> cluster.awaitRunning(node + size, 1));
  }

  private static void growToEightGpus(Cluster cluster, String node) {
    cluster.awaitReady(node);
    cluster
        .client()
        .nodes()
        .withName(node)
        .subresource("status")
        .patch(
            PatchContext.of(PatchType.JSON_MERGE),
            "{\"status\": {\"capacity\": {\"nvidia.com/gpu\": \"8\"}, \"allocatable\": {\"nvidia.com/gpu\": \"8\"}}}");
  }
}
