package io.merapi.e2e.scheduling;

import static io.merapi.e2e.fixture.Cluster.steadily;
import static io.merapi.e2e.fixture.Volumes.attachLimit;
import static io.merapi.e2e.fixture.Volumes.mount;
import static io.merapi.e2e.fixture.Workloads.WHOLE_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.GPU_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.nodes;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.e2e.fixture.Provisioner;
import io.merapi.e2e.fixture.Volumes;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Volumes are where kube-scheduler knows more than the engine, and may refuse its plan. */
@OnSandbox
class VolumeTest {

  private final Cluster cluster;
  private final Provisioner provisioner;

  VolumeTest(Cluster cluster) {
    this.cluster = cluster;
    provisioner = new Provisioner(cluster);
    cluster.create(nodes("host", 3, GPU_NODE));
  }

  @Test
  void aGangWithARefusedMemberHoldsNothingSaysWhyAndStartsOnceTheCauseIsGone() {
    Stream.of("host-0", "host-1", "host-2").forEach(node -> cluster.create(attachLimit(node, 1)));

    cluster.submit(gangWithTwoDisks());

    cluster.awaitWaiting("train", "pod train-2", "kube-scheduler", "exceed max volume count");
    cluster.awaitPodsWaiting("train", 3, "exceed max volume count");
    cluster.submit(Gang.named("filler").pods(3, WHOLE_NODE));
    cluster.awaitRunning("filler", 3);
    assertThat(cluster.history().bindings()).containsOnly("filler");
    assertThat(cluster.pods("train"))
        .allMatch(pod -> pod.getStatus().getNominatedNodeName() == null);

    cluster.deletePods("filler");
    cluster.client().resource(attachLimit("host-1", 1)).delete();
    cluster.create(attachLimit("host-1", 2));

    cluster.awaitRunning("train", 3);
    assertThat(cluster.pod("train-2").getSpec().getNodeName()).isEqualTo("host-1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"host-0", "host-2"})
  void aMemberGoesToTheOneNodeThatKubeSchedulerAccepts(String roomy) {
    Stream.of("host-0", "host-1", "host-2")
        .forEach(node -> cluster.create(attachLimit(node, node.equals(roomy) ? 2 : 1)));

    cluster.submit(gangWithTwoDisks());

    cluster.awaitRunning("train", 3);
    assertThat(cluster.pod("train-2").getSpec().getNodeName()).isEqualTo(roomy);
  }

  @Test
  void aGangIsBoundOnceAllItsWaitForFirstConsumerVolumesAreMade() {
    submitWithLateVolumes("first", "second");

    String firstNode = provisioner.provision("first");
    provisioner.awaitRequest("second");
    steadily(() -> assertThat(cluster.nodesOf("train")).isEmpty());
    String secondNode = provisioner.provision("second");

    cluster.awaitRunning("train", 3);
    assertThat(cluster.pod("train-1").getSpec().getNodeName()).isEqualTo(firstNode);
    assertThat(cluster.pod("train-2").getSpec().getNodeName()).isEqualTo(secondNode);
  }

  @Test
  void aGangIsPlannedAgainWhenProvisioningFails() {
    submitWithLateVolumes("first", "second");
    String firstNode = provisioner.provision("first");

    provisioner.decline("second");
    provisioner.awaitRequest("second");
    assertThat(cluster.history().bindings()).isEmpty();
    provisioner.provision("second");

    cluster.awaitRunning("train", 3);
    assertThat(cluster.pod("train-1").getSpec().getNodeName()).isEqualTo(firstNode);
  }

  @Test
  void aMissingClaimIsNamedAndTheGangStartsOnceItExists() {
    cluster.submit(
        Gang.named("train").pods(1, WHOLE_NODE).pods(1, WHOLE_NODE, pod -> mount(pod, "corpus")));

    cluster.awaitWaiting("train", "PersistentVolumeClaim corpus", "does not exist");
    cluster.awaitPodsWaiting("train", 2, "PersistentVolumeClaim corpus");

    Volumes.createBound(cluster, "corpus");
    cluster.awaitRunning("train", 2);
  }

  private Gang gangWithTwoDisks() {
    Volumes.createBound(cluster, "input");
    Volumes.createBound(cluster, "output");
    return Gang.named("train")
        .pods(2, WHOLE_NODE)
        .pods(1, WHOLE_NODE, pod -> mount(pod, "input", "output"));
  }

  /** One pod without a volume, then one for each claim. */
  private void submitWithLateVolumes(String... claims) {
    cluster.create(Volumes.waitingForFirstConsumer("local"));
    Gang gang = Gang.named("train").pods(1, WHOLE_NODE);
    for (String claim : claims) {
      cluster.create(Volumes.claim(claim, "local").build());
      gang.pods(1, WHOLE_NODE, pod -> mount(pod, claim));
    }
    cluster.submit(gang);
  }
}
