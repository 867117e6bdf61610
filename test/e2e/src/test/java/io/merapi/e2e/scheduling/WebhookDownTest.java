package io.merapi.e2e.scheduling;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Rules.ZONE;
import static io.merapi.e2e.fixture.Rules.near;
import static io.merapi.e2e.fixture.Rules.nodeInZone;
import static io.merapi.e2e.fixture.Rules.role;
import static io.merapi.e2e.fixture.Rules.spread;
import static io.merapi.e2e.fixture.Workloads.WHOLE_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.GPU_NODE;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PodCondition;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.e2e.fixture.Rules;
import io.merapi.e2e.fixture.WebhookOutage;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Pods without a gate reach kube-scheduler at once, and it refuses them before any plan exists. */
@OnSandbox
class WebhookDownTest {

  private final Cluster cluster;
  private final WebhookOutage outage;

  WebhookDownTest(Cluster cluster) throws IOException {
    this.cluster = cluster;
    outage = new WebhookOutage(cluster);
    Stream.of("east-0", "east-1", "east-2", "west-0")
        .forEach(name -> cluster.create(nodeInZone(name, GPU_NODE)));
  }

  @AfterEach
  void endOutage() throws IOException {
    outage.close();
  }

  @Test
  void competingGangsStillStartWholeAndInTurn() {
    Gang first = Gang.named("first").pods(3, WHOLE_NODE);
    Gang second = Gang.named("second").pods(3, WHOLE_NODE);
    cluster.create(List.of(first.podGroup(), second.podGroup()));
    cluster.create(first.members().subList(0, 2));
    cluster.create(second.members().subList(0, 2));
    cluster.awaitWaiting("first", "2 of the 3 pods");

    cluster.create(first.members().getLast());
    cluster.awaitRunning("first", 3);
    cluster.create(second.members().getLast());
    cluster.awaitWaiting("second", "nvidia.com/gpu");
    cluster.deletePods("first");

    cluster.awaitRunning("second", 3);
    assertThat(cluster.history().bindings())
        .containsExactly("first", "first", "first", "second", "second", "second");
  }

  @Test
  void workersThatNeedTheirLeaderStartBesideIt() {
    submitAfterRefusal(
        Gang.named("train")
            .pods(2, WHOLE_NODE, near("leader", ZONE))
            .pods(1, WHOLE_NODE, role("leader")));

    assertThat(cluster.awaitRunning("train", 3)).containsOnly("east-0", "east-1", "east-2");
  }

  @Test
  void membersThatNeedEachOtherShareAZone() {
    submitAfterRefusal(
        Gang.named("train").pods(3, WHOLE_NODE, role("peer").andThen(near("peer", ZONE))));

    assertThat(cluster.awaitRunning("train", 3)).containsOnly("east-0", "east-1", "east-2");
  }

  @Test
  void aSpreadGangStartsEvenly() {
    submitAfterRefusal(
        Gang.named("train")
            .pods(6, "nvidia.com/gpu=1", role("peer").andThen(spread("peer", ZONE))));

    assertThat(cluster.awaitRunning("train", 6))
        .map(Rules::domainOf)
        .containsExactlyInAnyOrder("east", "east", "east", "west", "west", "west");
  }

  /** The PodGroup comes last, so each pod must be woken from kube-scheduler's waiting list. */
  private void submitAfterRefusal(Gang gang) {
    cluster.create(gang.members());
    eventually(() ->
        assertThat(cluster.pods("train"))
            .allSatisfy(pod ->
                assertThat(pod.getStatus().getConditions())
                    .extracting(PodCondition::getReason)
                    .containsExactly("Unschedulable")));
    cluster.create(gang.podGroup());
  }
}
