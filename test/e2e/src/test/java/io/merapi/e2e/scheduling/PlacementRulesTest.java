package io.merapi.e2e.scheduling;

import static io.merapi.e2e.fixture.Rules.HOSTNAME;
import static io.merapi.e2e.fixture.Rules.ZONE;
import static io.merapi.e2e.fixture.Rules.awayFrom;
import static io.merapi.e2e.fixture.Rules.near;
import static io.merapi.e2e.fixture.Rules.nodeInZone;
import static io.merapi.e2e.fixture.Rules.role;
import static io.merapi.e2e.fixture.Rules.spread;
import static io.merapi.e2e.fixture.Workloads.ONE_GPU;
import static io.merapi.e2e.fixture.Workloads.WHOLE_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.GPU_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.e2e.fixture.Rules;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** The rules that the engine must read as kube-scheduler does, or its plans would be refused. */
@OnSandbox
class PlacementRulesTest {
  private static final List<String> NODES = List.of("east-0", "west-0", "west-1", "west-2");

  private final Cluster cluster;

  PlacementRulesTest(Cluster cluster) {
    this.cluster = cluster;
    NODES.forEach(name -> cluster.create(nodeInZone(name, GPU_NODE)));
    NODES.forEach(cluster::awaitReady);
  }

  @Test
  void aNodeSelectorIsKept() {
    Consumer<PodBuilder> inTheEast =
        pod -> pod.editSpec().addToNodeSelector(ZONE, "east").endSpec();
    assertThat(run("fits", 2, ONE_GPU, inTheEast)).containsOnly("east-0");

    cluster.submit(Gang.named("waits").pods(1, WHOLE_NODE, inTheEast));

    cluster.awaitWaiting("waits", "3 nodes with labels that do not match its nodeSelector");
  }

  @Test
  void aTaintKeepsOffAllButThoseWhoTolerateIt() {
    cluster.create(
        new NodeBuilder(node("reserved", "cpu=128"))
            .withNewSpec()
            .addNewTaint("NoSchedule", "dedicated", null, "vision")
            .endSpec()
            .build());

    cluster.submit(Gang.named("waits").pods(1, "cpu=100"));
    cluster.awaitWaiting("waits", "untolerated taint dedicated");

    Consumer<PodBuilder> tolerant =
        pod ->
            pod.editSpec()
                .addNewToleration("NoSchedule", "dedicated", "Equal", null, "vision")
                .endSpec();
    assertThat(run("fits", 1, "cpu=100", tolerant)).containsExactly("reserved");
  }

  @Test
  void membersWithOneHostPortGetANodeEach() {
    Consumer<PodBuilder> listening =
        pod ->
            pod.editSpec()
                .editFirstContainer()
                .addNewPort(29_500, null, 29_500, null, null)
                .endContainer()
                .endSpec();
    assertThat(run("fits", 4, ONE_GPU, listening)).hasSameElementsAs(NODES);

    cluster.submit(Gang.named("waits").pods(1, ONE_GPU, listening));

    cluster.awaitWaiting("waits", "4 nodes with a host port in use");
  }

  @Test
  void membersThatRepelEachOtherGetANodeEach() {
    Consumer<PodBuilder> apart = role("peer").andThen(awayFrom("peer", HOSTNAME));
    assertThat(run("fits", 3, ONE_GPU, apart)).doesNotHaveDuplicates();

    cluster.submit(Gang.named("waits").pods(2, ONE_GPU, apart));

    cluster.awaitWaiting("waits", "room for 1 of the 2 pods", "anti-affinity");
  }

  @Test
  void membersThatNeedEachOtherGoToTheZoneThatHoldsThemAll() {
    assertThat(run("train", 3, WHOLE_NODE, role("peer").andThen(near("peer", ZONE))))
        .containsOnly("west-0", "west-1", "west-2");
  }

  @Test
  void workersStartInTheZoneOfALeaderOfTheSameGang() {
    cluster.submit(
        Gang.named("train")
            .pods(2, WHOLE_NODE, near("leader", ZONE))
            .pods(1, WHOLE_NODE, role("leader")));

    assertThat(cluster.awaitRunning("train", 3)).containsOnly("west-0", "west-1", "west-2");
  }

  @Test
  void aSpreadConstraintHoldsWithinAGang() {
    assertThat(run("train", 6, ONE_GPU, role("peer").andThen(spread("peer", ZONE))))
        .map(Rules::domainOf)
        .containsExactlyInAnyOrder("east", "east", "east", "west", "west", "west");
  }

  private List<String> run(String gang, int pods, String resources, Consumer<PodBuilder> rule) {
    cluster.submit(Gang.named(gang).pods(pods, resources, rule));
    return cluster.awaitRunning(gang, pods);
  }
}
