package io.merapi.e2e.scheduling;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Workloads.ONE_GPU;
import static io.merapi.e2e.fixture.Workloads.deployment;
import static io.merapi.e2e.fixture.Workloads.pod;
import static io.merapi.sandbox.cluster.ClusterObjects.GPU_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static io.merapi.sandbox.cluster.ClusterObjects.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.Names;
import io.merapi.api.scheduling.Queue;
import io.merapi.e2e.fixture.AdmissionOff;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.kube.MergePatch;
import io.merapi.sandbox.cluster.Amounts;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@OnSandbox
class QueueTest {

  private final Cluster cluster;

  QueueTest(Cluster cluster) {
    this.cluster = cluster;
  }

  @Test
  void busyQueuesShareTheClusterByWeight() {
    cluster.create(List.of(queue("heavy", 3, ""), queue("light", 1, "")));
    for (String name : List.of("light", "heavy")) {
      cluster.submit(Gang.named(name).queue(name).pods(8, ONE_GPU).minMember(1));
      cluster.awaitPodsWaiting(name, 8, "no nodes");
    }

    cluster.create(node("host", GPU_NODE));

    cluster.awaitRunning("heavy", 6);
    cluster.awaitRunning("light", 2);
  }

  @Test
  void capacityThatCannotBeReclaimedReturnsAsTheBorrowersEnd() {
    Queue light = cluster.create(queue("light", 1, ""));
    MergePatch.of(light).set(false, "spec", "reclaimable").apply(cluster.client());
    cluster.create(List.of(queue("heavy", 3, ""), node("host", GPU_NODE)));
    for (String name : List.of("ending", "staying")) {
      cluster.submit(Gang.named(name).queue("light").pods(4, ONE_GPU));
      cluster.awaitRunning(name, 4);
    }
    cluster.submit(Gang.named("borrower").queue("light").pods(4, ONE_GPU));
    cluster.submit(Gang.named("owner").queue("heavy").pods(4, ONE_GPU));
    cluster.awaitWaiting("borrower", "nvidia.com/gpu");
    cluster.awaitWaiting("owner", "nvidia.com/gpu");

    cluster.finishPods("ending");

    cluster.awaitRunning("owner", 4);
    assertThat(cluster.nodesOf("borrower")).isEmpty();
  }

  @Test
  void aCapabilityHoldsAGangBackUntilItIsRaised() {
    cluster.create(node("host", GPU_NODE));
    Queue team = cluster.create(queue("team", 1, "nvidia.com/gpu=4"));
    cluster.submit(Gang.named("first").queue("team").pods(3, ONE_GPU));
    cluster.awaitRunning("first", 3);

    cluster.submit(Gang.named("second").queue("team").pods(2, ONE_GPU));

    cluster.awaitWaiting("second", "needs 2 nvidia.com/gpu", "queue team", "of 4 with 3 in use");
    MergePatch.of(team).set("5", "spec", "capability", Amounts.GPU).apply(cluster.client());
    cluster.awaitRunning("second", 2);
  }

  @Test
  void aCapabilityBindsADeploymentToo() {
    cluster.create(List.of(queue("team", 1, "cpu=1"), node("host", "cpu=8")));

    cluster.create(
        deployment(1, pod("web", "cpu=2"))
            .editMetadata()
            .addToAnnotations(Names.QUEUE_NAME, "team")
            .endMetadata()
            .build());

    cluster.awaitPodsWaiting("web", 1, "needs 2 cpu", "queue team has a capability of 1");
  }

  @Test
  void aLimitOnResourcesThatAJobDoesNotAskForNeverBlocksIt() {
    cluster.create(node("host", "cpu=8"));
    cluster.create(queue("team", 1, "cpu=4,nvidia.com/gpu=9999,rdma/hca=9999"));

    cluster.submit(Gang.named("sum").queue("team").pods(1, "cpu=1").minResources("cpu=1"));

    assertThat(cluster.awaitRunning("sum", 1)).containsExactly("host");
  }

  @Test
  void groupsWhosePodsHaveEndedAndGoneHoldNothing() {
    cluster.create(List.of(queue("team", 1, "cpu=8"), node("host", "cpu=8")));
    List<String> jobs = IntStream.range(0, 8).mapToObj(number -> "job" + number).toList();
    jobs.forEach(job ->
        cluster.submit(Gang.named(job).queue("team").pods(1, "cpu=1").minResources("cpu=1")));
    jobs.forEach(job -> cluster.awaitRunning(job, 1));
    jobs.forEach(cluster::finishPods);
    jobs.forEach(job -> cluster.awaitPhase(job + "-0", "Succeeded"));
    jobs.forEach(cluster::deletePods);

    cluster.submit(Gang.named("ninth").queue("team").pods(1, "cpu=8").minResources("cpu=8"));

    assertThat(cluster.awaitRunning("ninth", 1)).containsExactly("host");
  }

  @Test
  void aGangThatNamesAMissingQueueSaysSoAndStartsOnceItExists() {
    cluster.create(node("host", "cpu=8"));

    try (var _ = new AdmissionOff(cluster)) {
      cluster.submit(Gang.named("train").queue("later").pods(2, "cpu=1"));
    }

    cluster.awaitWaiting("train", "queue later does not exist");
    cluster.awaitPodsWaiting("train", 2, "queue later does not exist");
    cluster.create(queue("later", 1, ""));
    cluster.awaitRunning("train", 2);
  }

  @Test
  void theDefaultQueueComesBackWhenItIsDeleted() {
    var queue = cluster.client().resources(Queue.class).withName(Queue.DEFAULT);
    String deleted = queue.require().getMetadata().getUid();

    try (var _ = new AdmissionOff(cluster)) {
      queue.delete();
    }

    eventually(() ->
        assertThat(queue.get())
            .isNotNull()
            .matches(found -> !found.getMetadata().getUid().equals(deleted)));
  }
}
