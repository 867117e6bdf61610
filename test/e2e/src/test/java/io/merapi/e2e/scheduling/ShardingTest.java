package io.merapi.e2e.scheduling;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Workloads.ONE_GPU;
import static io.merapi.e2e.fixture.Workloads.WHOLE_NODE;
import static io.merapi.e2e.fixture.Workloads.pod;
import static io.merapi.sandbox.cluster.ClusterObjects.GPU_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.nodes;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.merapi.api.shard.NodeShard;
import io.merapi.api.shard.NodeShardStatus;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.e2e.fixture.Sandbox;
import io.merapi.kube.MergePatch;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

@OnSandbox
class ShardingTest {
  private static final String AGENT = "agent-scheduler";
  private static final String DIVISION =
      """
      schedulerConfigs:
        - {name: %s, type: agent, maxNodes: 1, policies: [{name: warmup}]}
        - {name: volcano, type: volcano}
      """;

  @AfterEach
  void stopSharding(Cluster cluster) {
    configure(cluster, "", "none");
    eventually(() -> {
      cluster.client().resources(NodeShard.class).delete();
      assertThat(cluster.client().resources(NodeShard.class).list().getItems()).isEmpty();
    });
  }

  @Test
  void eachKindOfWorkKeepsToItsNodesAsTheyChangeHands(Cluster cluster) {
    cluster.create(nodes("host", 3, GPU_NODE));
    cluster.sandbox().kubectl("label", "node", "host-1", "node.volcano.sh/warmup=true").succeeded();
    configure(cluster, DIVISION.formatted(AGENT), "hard");
    awaitInUse(cluster, AGENT, "host-1");
    awaitInUse(cluster, "volcano", "host-0", "host-2");

    cluster.create(pod("serve", ONE_GPU).editSpec().withSchedulerName(AGENT).endSpec().build());
    assertThat(cluster.awaitRunning("serve", 1)).containsExactly("host-1");
    cluster.deletePods("serve");
    cluster.submit(Gang.named("train").pods(3, WHOLE_NODE));
    cluster.awaitWaiting("train", "no place in NodeShard volcano");

    // Another scheduler takes the agent's place, and is slow to give the node up again.
    configure(cluster, DIVISION.formatted("foreign"), "hard");
    eventually(() -> assertThat(shard(cluster, AGENT)).isNull());
    setInUse(cluster, "foreign", List.of("host-1"));
    configure(cluster, "schedulerConfigs: [{name: volcano}]", "hard");
    eventually(() ->
        assertThat(shard(cluster, "volcano").getStatus().nodesToAdd()).containsExactly("host-1"));
    assertThat(cluster.nodesOf("train")).isEmpty();

    setInUse(cluster, "foreign", List.of());
    cluster.awaitRunning("train", 3);
  }

  private static void awaitInUse(Cluster cluster, String name, String... nodes) {
    eventually(() ->
        assertThat(shard(cluster, name))
            .isNotNull()
            .extracting(NodeShard::getStatus)
            .extracting(NodeShardStatus::nodesInUse)
            .isEqualTo(List.of(nodes)));
  }

  private static void setInUse(Cluster cluster, String name, List<String> nodes) {
    MergePatch.of(shard(cluster, name))
        .set(nodes, "status", "nodesInUse")
        .applyToStatus(cluster.client());
  }

  private static NodeShard shard(Cluster cluster, String name) {
    return cluster.client().resources(NodeShard.class).withName(name).get();
  }

  private static void configure(Cluster cluster, String division, String mode) {
    var configMaps = cluster.client().configMaps().inNamespace(Sandbox.NAMESPACE);
    ConfigMap configMap = configMaps.withName("volcano-sharding-configmap").require();
    Map<String, String> data =
        Map.of(
            "sharding.yaml", division,
            "scheduler-sharding-mode", mode,
            "agent-scheduler-sharding-mode", mode);
    MergePatch.of(configMap).set(data, "data").apply(cluster.client());
  }
}
