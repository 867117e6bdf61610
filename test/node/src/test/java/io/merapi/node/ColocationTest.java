package io.merapi.node;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.node.ColocationAgent.burner;
import static io.merapi.node.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.colocation.ColocationNames;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.ShippedQueries;
import io.merapi.kube.MergePatch;
import java.io.IOException;
import org.junit.jupiter.api.Test;

@OnRealNode
class ColocationTest {
  private static final String QUIET_MARKS =
      "'evictingConfig': {'evictingCPUHighWatermark': 1000, 'evictingCPULowWatermark': 1000}";
  private static final String EVERYTHING =
      """
      'cpuQosConfig': {'enable': true}, 'cpuBurstConfig': {'enable': true}, 'memoryQosConfig': {'enable': true},
      'networkQosConfig': {'enable': true}, 'cpuThrottlingConfig': {'enable': true, 'cpuThrottlingThreshold': %d},
      """
          + QUIET_MARKS;

  private final Cluster cluster;
  private final Worker worker;

  ColocationTest(Cluster cluster, Worker worker) {
    this.cluster = cluster;
    this.worker = worker;
  }

  /** One test, as the agent takes a while to start. */
  @Test
  void aBatchPodRunsOnLentCapacityAndGivesWayToAService() throws IOException {
    try (ColocationAgent agent =
        new ColocationAgent(
            cluster, "--check-period=500ms", "--pressure-time=1s", "--smoothing=2s")) {
      agent.configure(QUIET_MARKS);
      aBatchPodStartsOnANodeThatIsFullyRequested(agent);
      theKernelTakesEveryFeature(agent);
      aBadConfigurationChangesNothing(agent);
      aNewAgentRestoresWhatTheLastOneChanged(agent);
      theAgentMayChangeNothingElseOfTheNode(agent);
      pressureEvictsTheBatchPodAndNotTheService(agent);
    }
  }

  private void aBatchPodStartsOnANodeThatIsFullyRequested(ColocationAgent agent) {
    // With the daemons' requests, less is left than the batch pod borrows.
    long nearlyAll = worker.allocatable("cpu") - 300;
    worker.run(
        pod("service", "memory=%d,cpu=%dm".formatted(worker.allocatable("memory") / 2, nearlyAll))
            .editMetadata()
            .addToAnnotations(ColocationNames.BURST, "true")
            .endMetadata()
            .editSpec()
            .addNewVolume()
            .withName("memory")
            .withNewEmptyDir()
            .withMedium("Memory")
            .endEmptyDir()
            .endVolume()
            .editFirstContainer()
            .addNewVolumeMount()
            .withName("memory")
            .withMountPath("/memory")
            .endVolumeMount()
            .endContainer()
            .endSpec(),
        burner("batch", 350));
    eventually(() -> {
      assertThat(agent.read("batch", "cpu.cfs_quota_us", "cpu.max")).matches("35000( 100000)?");
      assertThat(agent.read("batch", "memory.limit_in_bytes", "memory.max")).isEqualTo("33554432");
    });
    assertThat(worker.exec("batch", "head -c 64m /dev/zero | tail").exitCode())
        .as("a process that takes twice the memory")
        .isNotZero();
    ShippedQueries.Exporter.COLOCATION.assertServedIn(agent.metrics());
  }

  private void theKernelTakesEveryFeature(ColocationAgent agent) {
    agent.setOnNode("annotations", ColocationNames.BANDWIDTH, "100");
    agent.configure(EVERYTHING.formatted(1));
    eventually(() -> {
      assertThat(agent.read("batch", "cpu.idle", "cpu.idle")).isEqualTo("1");
      assertThat(
              Long.parseLong(
                  agent.read("batch", "cpu.cfs_quota_us", "cpu.max").replace(" 100000", "")))
          .isLessThanOrEqualTo(worker.allocatable("cpu"));
      assertThat(agent.read("service", "cpu.cfs_burst_us", "cpu.max.burst")).isNotEqualTo("0");
      assertThat(queueOf("batch")).contains("qdisc tbf 4d45:", "rate 40Mbit");
    });
    assertThat(queueOf("service")).doesNotContain("tbf");
    assertThat(worker.annotation(ColocationNames.STATUS).orElseThrow())
        .contains("\"cpuQos\":\"on\"", "\"networkQos\":\"on\"");
    assertThat(cluster.events("batch"))
        .noneMatch(event -> event.getReason().equals("QosNotApplied"));
  }

  private void aBadConfigurationChangesNothing(ColocationAgent agent) throws IOException {
    agent.configure("'cpuQosConfig': {'enable': 'no'}");
    cluster.awaitEvent(
        Worker.NAME,
        "ColocationProblem",
        "the last good one stays",
        "cpuQosConfig.enable must be true or false");
    assertThat(agent.read("batch", "cpu.idle", "cpu.idle")).isEqualTo("1");
  }

  private void aNewAgentRestoresWhatTheLastOneChanged(ColocationAgent agent) {
    worker.crash(agent::pod);
    agent.configure(QUIET_MARKS);
    eventually(() -> {
      assertThat(agent.read("batch", "cpu.idle", "cpu.idle")).isEqualTo("0");
      assertThat(agent.read("batch", "cpu.shares", "cpu.weight")).isIn("2", "1");
      assertThat(agent.read("batch", "cpu.cfs_quota_us", "cpu.max")).matches("35000( 100000)?");
      assertThat(agent.read("service", "cpu.cfs_burst_us", "cpu.max.burst")).isEqualTo("0");
      assertThat(queueOf("batch")).doesNotContain("tbf");
    });
  }

  private void theAgentMayChangeNothingElseOfTheNode(ColocationAgent agent) {
    try (KubernetesClient client =
        cluster
            .sandbox()
            .clientOf(ColocationAgent.ACCOUNT, "Pod", agent.pod().getMetadata().getName())) {
      assertThatThrownBy(() ->
              MergePatch.of(worker.node())
                  .set("99", "status", "capacity", "cpu")
                  .applyToStatus(client))
          .hasMessageContaining("the colocation agent may not make this change");
    }
  }

  /** Memory, since how much CPU a pod gets depends on what else this machine runs. */
  private void pressureEvictsTheBatchPodAndNotTheService(ColocationAgent agent) {
    long onePercent = worker.allocatable("memory") / 100;
    agent.configure(
        "'evictingConfig': {'evictingCPUHighWatermark': 1000, 'evictingMemoryHighWatermark': 3, 'evictingMemoryLowWatermark': 3}");
    worker.exec("batch", "head -c 4m /dev/zero >/dev/shm/ballast").succeeded();
    worker
        .exec("service", "head -c %d /dev/zero >/memory/ballast".formatted(3 * onePercent))
        .succeeded();
    cluster.awaitEvent("batch", "Evict", "use of memory is above the high mark");
    eventually(() -> assertThat(cluster.pods("batch")).isEmpty());
    eventually(() -> assertThat(worker.allocatable(ColocationNames.BATCH_CPU)).isZero());
    cluster.create(burner("next", 20).build());
    cluster.awaitPodsWaiting("next", 1, "batch");
    assertThat(worker.annotation(ColocationNames.UNDER_PRESSURE)).contains("true");

    worker.exec("service", "rm /memory/ballast").succeeded();
    agent.configure(QUIET_MARKS);
    worker.awaitReady("next");
    assertThat(Pods.status(cluster.pod("service")))
        .matches(status -> status.getReady() && status.getRestartCount() == 0);
  }

  /** As the machine's own tc shows it. */
  private String queueOf(String pod) {
    String id = Pods.status(cluster.pod(pod)).getContainerID().replace("containerd://", "");
    String find = "ctr --namespace=k8s.io tasks list | awk '/^%s/ { print $2 }'".formatted(id);
    return worker.enter(
        "sh", "-c", "nsenter --net --target=$(%s) tc qdisc show dev eth0".formatted(find));
  }
}
