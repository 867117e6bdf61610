package io.merapi.e2e.scheduling;

import static io.merapi.e2e.fixture.Cluster.await;
import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Cluster.steadily;
import static io.merapi.e2e.fixture.Volumes.mount;
import static io.merapi.e2e.fixture.Workloads.WHOLE_NODE;
import static io.merapi.e2e.fixture.Workloads.pod;
import static io.merapi.sandbox.cluster.ClusterObjects.GPU_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.nodes;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.e2e.fixture.Provisioner;
import io.merapi.e2e.fixture.Volumes;
import io.merapi.sandbox.Component;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Mishaps while a gang is planned and not yet bound. A volume that is not made keeps it so. */
@OnSandbox
class BarrierTest {

  private final Cluster cluster;
  private final Provisioner provisioner;
  private final Gang gang =
      Gang.named("train").pods(2, WHOLE_NODE).pods(1, WHOLE_NODE, pod -> mount(pod, "scratch"));

  BarrierTest(Cluster cluster) {
    this.cluster = cluster;
    provisioner = new Provisioner(cluster);
    cluster.create(nodes("host", 4, GPU_NODE));
    cluster.create(Volumes.waitingForFirstConsumer("local"));
    cluster.create(Volumes.claim("scratch", "local").build());
    cluster.submit(gang);
    provisioner.awaitRequest("scratch");
  }

  @Test
  void aGangWhosePlannedNodeIsDeletedStartsOnTheOthers() {
    String lost = awaitNomination("train-0");

    cluster.client().nodes().withName(lost).delete();
    eventually(() -> assertThat(nominationOf("train-0")).isNotEqualTo(lost));
    provisioner.provision("scratch");

    assertThat(cluster.awaitRunning("train", 3)).doesNotContain(lost);
  }

  @Test
  void aGangWhosePlannedNodeIsTakenByAnotherPodStartsOnTheOthers() {
    String taken = awaitNomination("train-0");

    cluster.create(
        pod("squatter", "nvidia.com/gpu=1").editSpec().withNodeName(taken).endSpec().build());
    eventually(() -> assertThat(nominationOf("train-0")).isNotEqualTo(taken));
    provisioner.provision("scratch");

    assertThat(cluster.awaitRunning("train", 3)).doesNotContain(taken);
  }

  @Test
  void aGangThatLosesAMemberBindsNobodyUntilItIsReplaced() {
    cluster.client().pods().withName("train-0").withGracePeriod(0).delete();
    cluster.awaitWaiting("train", "2 of the 3 pods");
    provisioner.provision("scratch");
    eventually(() ->
        assertThat(Stream.of("train-1", "train-2").map(this::nominationOf)).containsOnlyNulls());
    steadily(() -> assertThat(cluster.nodesOf("train")).isEmpty());

    cluster.create(gang.members().getFirst());

    cluster.awaitRunning("train", 3);
  }

  @ParameterizedTest
  @EnumSource(names = {"EXTENDER", "KUBE_SCHEDULER"})
  void aGangStartsAfterAKillOfEitherSideOfTheHeldCalls(Component side) {
    cluster.sandbox().kill(side);
    provisioner.provision("scratch");
    cluster.sandbox().start(side);

    assertThat(cluster.awaitRunning("train", 3)).doesNotHaveDuplicates();
  }

  private String awaitNomination(String pod) {
    return await().until(() -> nominationOf(pod), Objects::nonNull);
  }

  private @Nullable String nominationOf(String pod) {
    return cluster.pod(pod).getStatus().getNominatedNodeName();
  }
}
