package io.merapi.e2e.scheduling;

import static io.merapi.e2e.fixture.Rules.ZONE;
import static io.merapi.e2e.fixture.Rules.nodeInZone;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static io.merapi.sandbox.cluster.ClusterObjects.nodes;
import static io.merapi.sandbox.cluster.ClusterObjects.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PreferredSchedulingTerm;
import io.merapi.api.Names;
import io.merapi.api.scheduling.Queue;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.OnSandbox;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

@OnSandbox
class NodeChoiceTest {
  @Test
  void aGangFillsThePreferredZoneAndOverflows(Cluster cluster) {
    add(cluster, List.of(nodeInZone("east-0", "cpu=2"), nodeInZone("west-0", "cpu=4")));
    cluster.submit(Gang.named("train").pods(5, "cpu=1", pod -> prefer("west", pod)));
    assertThat(cluster.awaitRunning("train", 5))
        .containsExactlyInAnyOrder("west-0", "west-0", "west-0", "west-0", "east-0");
  }

  @Test
  void aQueueSpreadsItsGangAndOnlySurplusGoesToSpotNodes(Cluster cluster) {
    Node spot = node("a-spot", "cpu=8");
    spot.getMetadata().getLabels().put("karpenter.sh/capacity-type", "spot");
    add(cluster, List.of(spot));
    add(cluster, nodes("firm", 2, "cpu=8"));
    Queue queue = queue("web", 1, "");
    queue.getMetadata().setAnnotations(Map.of(Names.PLACEMENT, "spread"));
    cluster.create(queue);

    cluster.submit(Gang.named("serve").queue("web").pods(4, "cpu=1").minMember(2));

    assertThat(cluster.awaitRunning("serve", 4))
        .containsExactlyInAnyOrder("firm-0", "firm-1", "a-spot", "a-spot");
  }

  /** A gang that came first would be placed among only some of the nodes. */
  private static void add(Cluster cluster, List<Node> nodes) {
    cluster.create(nodes);
    nodes.forEach(node -> cluster.awaitReady(node.getMetadata().getName()));
  }

  private static void prefer(String zone, PodBuilder pod) {
    NodeSelectorTerm term =
        new NodeSelectorTerm(
            List.of(new NodeSelectorRequirement(ZONE, "In", List.of(zone))), List.of());
    pod.editSpec()
        .withNewAffinity()
        .withNewNodeAffinity()
        .addToPreferredDuringSchedulingIgnoredDuringExecution(new PreferredSchedulingTerm(term, 1))
        .endNodeAffinity()
        .endAffinity()
        .endSpec();
  }
}
