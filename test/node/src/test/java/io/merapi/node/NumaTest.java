package io.merapi.node;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Cluster.steadily;
import static io.merapi.node.NumaNodes.NIC;
import static io.merapi.node.NumaNodes.freeAtRest;
import static io.merapi.node.Pods.container;
import static io.merapi.node.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.numa.IdSet;
import io.merapi.api.numa.NumaDetails;
import io.merapi.api.numa.NumaDetails.DeviceGroup;
import io.merapi.api.numa.NumaDetails.Holder;
import io.merapi.api.numa.Numatopology;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.ShippedQueries.Exporter;
import io.merapi.kube.MergePatch;
import io.merapi.sandbox.Component;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

@OnRealNode
class NumaTest {
  private final Cluster cluster;
  private final Worker worker;
  private final NumaNodes numa;

  NumaTest(Cluster cluster, Worker worker) throws IOException {
    this.cluster = cluster;
    this.worker = worker;
    numa = new NumaNodes(cluster);
  }

  /** One test, as the kubelet must be restarted before and after. */
  @Test
  void theAgentTheSchedulerAndTheKubeletAgree() throws IOException {
    assumeTrue(NumaNodes.canRun(), "the static CPU policy needs all of a machine's CPUs, and two");
    try (numa) {
      numa.start();
      theIdleNodeIsPublished();
      anotherNodesObjectIsRefused();
      aPodThatTheKubeletRefusesIsNotPlaced();
      aPinnedPodIsPublished();
      nothingIsWrittenWhileTheKubeletIsDown();
      aDeletedObjectComesBack();
      podsFollowEachOtherOnTheSameCpus();
    }
  }

  private void theIdleNodeIsPublished() {
    Numatopology object = numa.object().require();
    assertThat(object.getMetadata().getOwnerReferences())
        .extracting(OwnerReference::getUid)
        .containsExactly(worker.node().getMetadata().getUid());
    assertThat(object.getSpec().policies())
        .containsOnly(
            entry("CPUManagerPolicy", "static"),
            entry("TopologyManagerPolicy", "single-numa-node"));
    assertThat(numa.free()).isEqualTo(freeAtRest());
    assertThat(numa.details().reservedCpus().size()).isOne();
    assertThat(numa.details().devices().get(NIC))
        .containsExactly(
            new DeviceGroup(IdSet.of(0), List.of("far"), List.of()),
            new DeviceGroup(IdSet.of(1), List.of("near"), List.of()));
    Path seen =
        Path.of(
            "/proc/" + worker.process("io.merapi.numa.Main").pid(), "root/host/var/lib/kubelet");
    assertThat(seen.resolve("pods")).isEmptyDirectory();
  }

  private void anotherNodesObjectIsRefused() {
    String pod = numa.agentPod().getMetadata().getName();
    Numatopology other = new Numatopology();
    other.getMetadata().setName("other");
    try (KubernetesClient agent = cluster.sandbox().clientOf(NumaNodes.AGENT, "Pod", pod)) {
      assertThatThrownBy(() -> agent.resource(other).dryRun().create())
          .hasMessageContaining("only the Numatopology of the node that its pod runs on");
    }
  }

  /** The node has both devices free, but not in one NUMA node. */
  private void aPodThatTheKubeletRefusesIsNotPlaced() {
    cluster.create(pod("wide", NIC + "=2").build());
    cluster.awaitPodsWaiting("wide", 1, "single-numa-node", NIC);
    cluster.deletePods("wide");

    cluster.create(unscheduled(pod("forced", NIC + "=2")));
    eventually(() ->
        assertThat(cluster.pod("forced").getStatus().getReason())
            .isEqualTo("TopologyAffinityError"));
    // For a moment after refusing it, the kubelet counts its devices against the next pod.
    cluster.deletePods("forced");
  }

  private void aPinnedPodIsPublished() {
    worker.run(pod("first", exclusive() + "," + NIC + "=1"));

    awaitOnlyHolder("first", Map.of(NIC, List.of("near")));
    assertThat(worker.exec("first", "grep Cpus_allowed_list /proc/self/status").succeeded().strip())
        .endsWith("\t" + freeAtRest());
    assertThat(numa.metrics()).contains("merapi_numa_agent_free_cpus{numa=\"1\"} 0");
    Exporter.NUMA.assertServedIn(numa.metrics());
  }

  private void nothingIsWrittenWhileTheKubeletIsDown() {
    Numatopology before = numa.object().require();
    cluster.sandbox().kill(Component.KUBELET);
    // Any change to the Node makes the agent look again.
    MergePatch.of(worker.node())
        .set(cluster.namespace(), "metadata", "annotations", "nudged")
        .apply(cluster.client());

    eventually(() -> assertThat(numa.metrics()).contains("merapi_numa_agent_kubelet_up 0"));
    steadily(
        () -> assertThat(numa.object().require().getMetadata()).isEqualTo(before.getMetadata()));
  }

  /** The kubelet is still down, so this is what its real checkpoints give. */
  private void aDeletedObjectComesBack() {
    Numatopology before = numa.object().require();
    numa.object().delete();

    eventually(() -> assertThat(numa.object().get()).isNotNull());
    assertThat(numa.object().require().getSpec()).isEqualTo(before.getSpec());
    assertThat(numa.details()).isEqualTo(NumaDetails.of(before).orElseThrow());
    cluster.sandbox().start(Component.KUBELET);
  }

  /** C50. The second pod's CPUs are an init container's, which the pod-resources API omits. */
  private void podsFollowEachOtherOnTheSameCpus() {
    cluster.create(
        pod("second", "cpu=100m,memory=64Mi")
            .editSpec()
            .withInitContainers(container("prepare", exclusive(), "true").build())
            .endSpec()
            .build());
    cluster.awaitPodsWaiting("second", 1, "cpu");
    cluster.client().pods().withName("first").delete();
    awaitOnlyHolder("second", Map.of());

    cluster.client().pods().withName("second").delete();
    cluster.create(
        pod("third", exclusive() + "," + NIC + "=1", "true")
            .editSpec()
            .withRestartPolicy("Never")
            .endSpec()
            .build());
    cluster.awaitPhase("third", "Succeeded");
    eventually(() -> {
      assertThat(numa.free()).isEqualTo(freeAtRest());
      assertThat(numa.details().pods()).isEmpty();
    });
  }

  private void awaitOnlyHolder(String name, Map<String, List<String>> devices) {
    String uid = cluster.pod(name).getMetadata().getUid();
    eventually(() ->
        assertThat(numa.details().pods())
            .containsExactly(
                new Holder(uid, cluster.namespace(), name, freeAtRest(), devices, List.of())));
    assertThat(numa.free()).isEqualTo(IdSet.EMPTY);
  }

  private static String exclusive() {
    return "memory=64Mi,cpu=" + freeAtRest().size();
  }

  private static Pod unscheduled(PodBuilder pod) {
    return pod.editSpec().withNodeName(Worker.NAME).endSpec().build();
  }
}
