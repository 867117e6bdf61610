package io.merapi.e2e.scheduling;

import static io.merapi.e2e.fixture.Workloads.pod;
import static io.merapi.sandbox.cluster.ClusterObjects.GPU_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static io.merapi.sandbox.cluster.ClusterObjects.nodes;
import static io.merapi.sandbox.cluster.ClusterObjects.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.merapi.api.Names;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.sandbox.cluster.Amounts;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a pod counts as. */
@OnSandbox
class RequestTest {
  private final Cluster cluster;

  RequestTest(Cluster cluster) {
    this.cluster = cluster;
  }

  @Test
  void anInitContainerCountsWhereItIsLargerThanTheRest() {
    cluster.create(node("host", "cpu=8"));
    run(
        pod("first", "cpu=1")
            .editSpec()
            .addToInitContainers(container("setup", "cpu=6").build())
            .endSpec());

    cluster.create(pod("second", "cpu=5").build());

    cluster.awaitPodsWaiting("second", 1, "needs 5 cpu", "2 free");
  }

  @Test
  void aSidecarAddsToTheInitContainersAfterIt() {
    cluster.create(node("host", "cpu=8"));
    run(
        pod("first", "cpu=1")
            .editSpec()
            .addToInitContainers(container("sidecar", "cpu=1").withRestartPolicy("Always").build())
            .addToInitContainers(container("setup", "cpu=6").build())
            .endSpec());

    cluster.create(pod("second", "cpu=2").build());

    cluster.awaitPodsWaiting("second", 1, "needs 2 cpu", "1 free");
  }

  @Test
  void aPodWhoseOnlyRequestIsAnInitContainersRunsAndIsChargedToItsQueue() {
    cluster.create(List.of(node("host", "cpu=8"), queue("team", 1, "cpu=1")));
    run(
        pod("first", "")
            .editMetadata()
            .addToAnnotations(Names.QUEUE_NAME, "team")
            .endMetadata()
            .editSpec()
            .addToInitContainers(container("setup", "cpu=1").build())
            .endSpec());

    cluster.submit(Gang.named("second").queue("team").pods(1, "cpu=1"));

    cluster.awaitWaiting("second", "queue team has a capability of 1 with 1 in use");
  }

  @Test
  void anyExtendedResourceCounts() {
    cluster.create(nodes("plain", 2, GPU_NODE));
    cluster.create(nodes("fabric", 2, GPU_NODE + ",rdma/hca=1"));

    cluster.submit(Gang.named("first").pods(2, "nvidia.com/gpu=1,rdma/hca=1"));
    assertThat(cluster.awaitRunning("first", 2)).containsOnly("fabric-0", "fabric-1");

    cluster.submit(Gang.named("second").pods(1, "nvidia.com/gpu=1,rdma/hca=1"));
    cluster.awaitWaiting("second", "needs 1 rdma/hca", "0 free");
  }

  @Test
  void podsOfAnotherSchedulerAreCounted() {
    cluster.create(nodes("host", 2, GPU_NODE));
    run(
        pod("guest", "nvidia.com/gpu=3")
            .editSpec()
            .withSchedulerName("default-scheduler")
            .endSpec());

    cluster.submit(Gang.named("train").pods(2, "nvidia.com/gpu=8"));

    cluster.awaitWaiting("train", "needs 16 nvidia.com/gpu", "13 free");
    assertThat(cluster.client().resources(PodGroup.class).list().getItems()).hasSize(1);
    cluster.finishPods("guest");
    cluster.awaitRunning("train", 2);
  }

  private void run(PodBuilder pod) {
    cluster.awaitPhase(cluster.create(pod.build()).getMetadata().getName(), "Running");
  }

  private static ContainerBuilder container(String name, String resources) {
    return new ContainerBuilder()
        .withName(name)
        .withImage("none")
        .withNewResources()
        .withLimits(Amounts.quantities(resources))
        .endResources();
  }
}
