package io.merapi.e2e.workloads;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Workloads.WHOLE_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.GPU_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static io.merapi.sandbox.cluster.ClusterObjects.nodes;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.batch.JobNames;
import io.merapi.api.batch.JobPhase;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.Jobs;
import io.merapi.e2e.fixture.OnSandbox;
import org.junit.jupiter.api.Test;

/** What the scheduler makes of knowing a Job's pods before they exist. */
@OnSandbox
class JobPreviewTest {
  @Test
  void aJobHasNoPodsUntilANodeFitsAndThenKeepsItThroughARestart(Cluster cluster) {
    cluster.create(nodes("half", 2, "cpu=8,nvidia.com/gpu=4"));
    Jobs job =
        Jobs.named(cluster, "train")
            .task("chief", 1, "cpu=1")
            .task("worker", 1, WHOLE_NODE)
            .with("policies: [{event: PodFailed, action: RestartPod}]")
            .submit();
    String group = JobNames.podGroup(job.get());
    eventually(() ->
        assertThat(cluster.client().resources(PodGroup.class).withName(group).get()).isNotNull());
    cluster.awaitWaiting(
        group, "even with nothing else running", "pod train-worker-0 fits nowhere");
    assertThat(job.creations()).isEmpty();

    cluster.create(node("whole", GPU_NODE));
    job.awaitPhase(JobPhase.RUNNING);
    cluster.submit(Gang.named("rival").pods(1, WHOLE_NODE));
    cluster.awaitWaiting("rival", "room is reserved for it on whole");
    job.end("worker-0", 1);

    eventually(() -> assertThat(job.creations()).containsEntry("worker-0", 2L));
    cluster.awaitRunning("train", 2);
    assertThat(cluster.nodesOf("rival")).isEmpty();
  }
}
