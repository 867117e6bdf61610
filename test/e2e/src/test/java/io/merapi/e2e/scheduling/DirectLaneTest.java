package io.merapi.e2e.scheduling;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Workloads.ONE_GPU;
import static io.merapi.e2e.fixture.Workloads.WHOLE_NODE;
import static io.merapi.e2e.fixture.Workloads.pod;
import static io.merapi.e2e.fixture.Workloads.priorityClass;
import static io.merapi.sandbox.cluster.ClusterObjects.GPU_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static io.merapi.sandbox.cluster.ClusterObjects.nodes;
import static io.merapi.sandbox.cluster.ClusterObjects.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.SchedulerNames;
import io.merapi.api.batch.JobPhase;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.Queue;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.Jobs;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.e2e.fixture.Volumes;
import io.merapi.e2e.fixture.WebhookOutage;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

@OnSandbox
class DirectLaneTest {
  private static final String DIRECT = "agent-scheduler";

  @Test
  void aLonePodCostsOneWriteAndKeepsToItsQueue(Cluster cluster) {
    cluster.create(node("host", GPU_NODE));
    cluster.create(queue("team", 1, ONE_GPU));
    cluster.create(lone("warm-up"));
    cluster.awaitRunning("warm-up", 1);

    cluster.create(lone("second"));
    cluster.awaitPodsWaiting("second", 1, "queue team has a capability of 1");
    cluster.deletePods("warm-up");
    cluster.awaitRunning("second", 1);
    cluster.create(direct(pod("third", "cpu=1")).build());
    cluster.awaitRunning("third", 1);

    assertThat(cluster.history().states(PodGroup.class)).isEmpty();
    assertThat(cluster.history().states(Pod.class))
        .filteredOn(pod -> pod.getMetadata().getName().equals("third"))
        .extracting(pod -> pod.getSpec().getNodeName() + " " + pod.getStatus().getPhase())
        .containsExactly("null Pending", "host Pending", "host Running");
  }

  @Test
  void aGangSpansBothLanesAndStartsWhole(Cluster cluster) {
    cluster.create(nodes("host", 3, GPU_NODE));
    cluster.submit(
        Gang.named("train")
            .pods(2, WHOLE_NODE, DirectLaneTest::direct)
            .pods(1, WHOLE_NODE, pod -> Volumes.mount(direct(pod), "data")));
    cluster.awaitWaiting("train", "PersistentVolumeClaim data");
    assertThat(cluster.nodesOf("train")).isEmpty();

    Volumes.createBound(cluster, "data");

    cluster.awaitRunning("train", 3);
    assertThat(cluster.pods("train"))
        .map(SchedulerNames::of)
        .containsExactlyInAnyOrder(DIRECT, DIRECT, "volcano");
    assertThat(cluster.pods("train")).map(DirectLaneTest::requestedBy).containsOnly(DIRECT);
  }

  @Test
  void aQueueSendsItsJobsDownTheLane(Cluster cluster) {
    cluster.create(node("host", GPU_NODE));
    Queue queue = queue("fast", 1, "");
    queue.getMetadata().setAnnotations(Map.of(Names.LANE, "direct"));
    cluster.create(queue);
    cluster.create(Gang.named("serve").queue("fast").minMember(1).podGroup());
    Pod member = Gang.named("serve").pods(1, ONE_GPU).members().getFirst();
    eventually(() ->
        assertThat(SchedulerNames.of(cluster.client().resource(member).dryRun().create()))
            .isEqualTo(DIRECT));

    Jobs job = Jobs.named(cluster, "train").with("queue: fast").task("worker", 4, ONE_GPU).submit();

    job.awaitPhase(JobPhase.RUNNING);
    assertThat(job.pods()).map(SchedulerNames::of).containsOnly(DIRECT);
    assertThat(job.pods()).map(DirectLaneTest::requestedBy).containsOnly("volcano");
  }

  @Test
  void aPodThatTheWebhookMissedIsToldWhyItCannotBeBound(Cluster cluster) throws IOException {
    cluster.create(node("host", GPU_NODE));
    try (var _ = new WebhookOutage(cluster)) {
      cluster.create(Volumes.mount(direct(pod("stray", "")), "data").build());
    }

    cluster.awaitPodsWaiting("stray", 1, "has the volume data, which needs kube-scheduler");
  }

  @Test
  void aLonePodEvictsOneOfLowerPriority(Cluster cluster) {
    cluster.create(node("host", GPU_NODE));
    cluster.create(priorityClass("urgent", 1000));
    cluster.create(direct(pod("modest", WHOLE_NODE)).build());
    cluster.awaitRunning("modest", 1);

    cluster.create(
        direct(pod("urgent", WHOLE_NODE))
            .editSpec()
            .withPriorityClassName("urgent")
            .endSpec()
            .build());

    cluster.awaitRunning("urgent", 1);
  }

  private static String requestedBy(Pod pod) {
    return Metadata.annotation(pod, Names.REQUESTED_SCHEDULER).orElse(SchedulerNames.of(pod));
  }

  private static Pod lone(String name) {
    return direct(pod(name, ONE_GPU))
        .editMetadata()
        .addToAnnotations(Names.QUEUE_NAME, "team")
        .endMetadata()
        .build();
  }

  private static PodBuilder direct(PodBuilder pod) {
    return pod.editSpec().withSchedulerName(DIRECT).endSpec();
  }
}
