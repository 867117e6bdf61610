package io.merapi.e2e.workloads;

import static io.merapi.api.batch.JobPhase.ABORTED;
import static io.merapi.api.batch.JobPhase.COMPLETED;
import static io.merapi.api.batch.JobPhase.RESTARTING;
import static io.merapi.api.batch.JobPhase.RUNNING;
import static io.merapi.api.batch.JobPhase.TERMINATED;
import static io.merapi.sandbox.cluster.ClusterObjects.GPU_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.merapi.api.batch.JobAction;
import io.merapi.api.bus.Command;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Jobs;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.kube.MergePatch;
import io.merapi.sandbox.Component;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@OnSandbox
class JobCrashTest {
  /**
   * One kill finds a job at each step of its life, and the cluster moves on without the controller.
   */
  @Test
  void aKilledControllerLosesAndRepeatsNothing(Cluster cluster) {
    cluster.create(node("node", GPU_NODE));
    Jobs succeeding = submit(cluster, "succeeding", "{event: PodEvicted, action: AbortJob}");
    Jobs failing = submit(cluster, "failing", "{event: PodFailed, action: RestartJob}");
    Jobs evicted = submit(cluster, "evicted", "{event: PodEvicted, action: RestartPod}");
    Jobs timed = submit(cluster, "timed", "{event: PodFailed, action: TerminateJob, timeout: 5s}");
    Jobs restarting = submit(cluster, "restarting", "{event: PodFailed, action: RestartJob}");
    Jobs commanded = submit(cluster, "commanded", "");
    Jobs aborted = submit(cluster, "aborted", "");
    Stream.of(succeeding, failing, evicted, timed, restarting, commanded, aborted)
        .forEach(job -> job.awaitPhase(RUNNING));

    aborted.command(JobAction.ABORT_JOB);
    aborted.awaitPhase(ABORTED);
    cluster
        .client()
        .pods()
        .withName("restarting-worker-1")
        .patch(
            PatchContext.of(PatchType.JSON),
            "[{\"op\": \"add\", \"path\": \"/metadata/finalizers/0\", \"value\": \"example.com/hold\"}]");
    restarting.end("worker-0", 1);
    restarting.awaitPhase(RESTARTING);
    timed.end("worker-0", 1);
    timed.await("start its timer", status -> status.failed() == 1);
    Jobs fresh = submit(cluster, "fresh", "");
    cluster.sandbox().kill(Component.EXTENDER);

    succeeding.end("worker-0", 0);
    cluster.awaitPhase("succeeding-worker-0", "Succeeded");
    if (cluster.pod("succeeding-worker-0").getStatus().getObservedGeneration() == null) {
      // Before Kubernetes 1.34, only timestamps in whole seconds tell that it ended first.
      Cluster.await().pollDelay(Duration.ofSeconds(1)).until(() -> true);
    }
    cluster.client().pods().withName("succeeding-worker-0").delete();
    failing.end("worker-0", 1);
    cluster.client().pods().withName("evicted-worker-0").delete();
    MergePatch.of(cluster.pod("restarting-worker-1"))
        .set(null, "metadata", "finalizers")
        .apply(cluster.client());
    commanded.command(JobAction.RESTART_JOB);
    aborted.command(JobAction.RESUME_JOB);
    cluster.sandbox().start(Component.EXTENDER);

    for (Jobs job : List.of(failing, evicted, restarting, commanded, aborted)) {
      job.await("run again", status -> status.phase() == RUNNING && status.retryCount() == 1);
      assertThat(job.creations())
          .containsOnly(entry("worker-0", 2L), entry("worker-1", job == evicted ? 1L : 2L));
    }
    timed.awaitPhase(TERMINATED);
    fresh.awaitPhase(RUNNING);
    succeeding.end("worker-1", 0);
    assertThat(succeeding.awaitPhase(COMPLETED).succeeded()).isEqualTo(2);
    for (Jobs job : List.of(succeeding, timed, fresh)) {
      assertThat(job.creations()).containsOnly(entry("worker-0", 1L), entry("worker-1", 1L));
    }
    assertThat(cluster.client().resources(Command.class).list().getItems()).isEmpty();
  }

  private static Jobs submit(Cluster cluster, String name, String policy) {
    return Jobs.named(cluster, name)
        .with("policies: [" + policy + "]")
        .task("worker", 2, "cpu=1")
        .submit();
  }
}
