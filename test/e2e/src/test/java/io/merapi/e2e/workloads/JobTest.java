package io.merapi.e2e.workloads;

import static io.merapi.api.batch.JobPhase.FAILED;
import static io.merapi.api.batch.JobPhase.RUNNING;
import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Workloads.WHOLE_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.GPU_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static io.merapi.sandbox.cluster.ClusterObjects.nodes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.ServiceAccountBuilder;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobNames;
import io.merapi.api.batch.JobStatus;
import io.merapi.api.bus.Command;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Jobs;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.e2e.fixture.Workloads;
import io.merapi.kube.Watch;
import io.merapi.sandbox.simulator.Simulator;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

@OnSandbox
class JobTest {
  private static final String SMALL = "cpu=100m";

  @Test
  void aJobThatUsesUpItsRetriesStopsItsWorkerAndKeepsTheFailedPod(Cluster cluster) {
    cluster.create(node("node", GPU_NODE));

    Jobs job =
        Jobs.named(cluster, "train")
            .with("policies: [{event: PodFailed, action: RestartJob}]")
            .task(
                "master",
                1,
                SMALL,
                "{}",
                pod ->
                    pod.editMetadata()
                        .addToAnnotations(Simulator.DURATION, "0")
                        .addToAnnotations(Simulator.EXIT_CODE, "1")
                        .endMetadata())
            .task("worker", 1, SMALL)
            .submit();

    assertThat(job.awaitPhase(FAILED).retryCount()).isEqualTo(3);
    eventually(() ->
        assertThat(job.pods())
            .extracting(pod -> pod.getMetadata().getName())
            .containsExactly("train-master-0"));
    assertThat(job.creations()).containsOnly(entry("master-0", 3L), entry("worker-0", 3L));
    cluster.awaitEvent("train", "ExecuteAction", "Start to execute action RestartJob");
    assertThat(
            cluster
                .sandbox()
                .metric(
                    "volcano_job_failed_phase_count{job_name=\"%s/train\",queue_name=\"default\"}"
                        .formatted(cluster.namespace())))
        .contains(1.0);
  }

  @Test
  void onlyThePodThatIsStuckOnAMissingVolumeIsReplaced(Cluster cluster) {
    cluster.create(node("node", GPU_NODE));

    Jobs job =
        Jobs.named(cluster, "train")
            .with("{minAvailable: 1, maxRetry: 100}")
            .task("fine", 1, SMALL)
            .task(
                "stuck",
                1,
                SMALL,
                "policies: [{event: PodPending, action: RestartPod, timeout: 2s}]",
                pod ->
                    pod.editSpec()
                        .addNewVolume()
                        .withName("data")
                        .withNewPersistentVolumeClaim("absent", false)
                        .endVolume()
                        .endSpec())
            .submit();

    cluster.awaitRunning("train", 1);
    eventually(() -> assertThat(job.creations().get("stuck-0")).isGreaterThan(1));
    assertThat(job.creations()).containsEntry("fine-0", 1L);
  }

  @Test
  void aContainerThatRestartsWithoutEndFailsTheJob(Cluster cluster) {
    cluster.create(node("node", GPU_NODE));
    Jobs job =
        Jobs.named(cluster, "train")
            .annotation(JobNames.MAX_CONTAINER_RESTARTS, "3")
            .task("worker", 3, SMALL)
            .submit();
    job.await("run", status -> status.running() == 3);

    cluster
        .client()
        .pods()
        .withName("train-worker-1")
        .subresource("status")
        .patch(
            PatchContext.of(PatchType.JSON),
            "[{\"op\": \"replace\", \"path\": \"/status/containerStatuses/0/restartCount\", \"value\": 3}]");

    assertThat(job.awaitPhase(FAILED).state().reason()).isEqualTo("TooManyRestarts");
    eventually(() ->
        assertThat(job.pods())
            .extracting(pod -> pod.getStatus().getPhase())
            .containsExactly("Failed"));
  }

  @Test
  void beingPreemptedSpendsNoRetry(Cluster cluster) {
    cluster.create(nodes("node", 2, GPU_NODE));
    cluster.create(Workloads.priorityClass("urgent", 1000));
    Jobs victim =
        Jobs.named(cluster, "victim")
            .with("{maxRetry: 1, policies: [{event: PodEvicted, action: RestartJob}]}")
            .task("worker", 2, WHOLE_NODE)
            .submit();
    victim.awaitPhase(RUNNING);

    Jobs winner =
        Jobs.named(cluster, "winner")
            .with("priorityClassName: urgent")
            .task("worker", 1, WHOLE_NODE)
            .submit();
    winner.awaitPhase(RUNNING);
    victim.await("say why it waits", status -> "PodGroupPending".equals(status.state().reason()));
    winner.end("worker-0", 0);

    assertThat(victim.awaitPhase(RUNNING))
        .returns(0, JobStatus::retryCount)
        .returns(1, JobStatus::version);
  }

  @Test
  void podsThatTheApiServerRefusesAreToldOfAndMadeOnceItRelents(Cluster cluster) {
    cluster.create(node("node", GPU_NODE));
    Jobs job =
        Jobs.named(cluster, "train")
            .task(
                "worker",
                2,
                SMALL,
                "{}",
                pod -> pod.editSpec().withServiceAccountName("trainer").endSpec())
            .submit();

    assertThat(
            job.await(
                    "tell of the refusal", status -> "FailedCreate".equals(status.state().reason()))
                .state()
                .message())
        .contains("serviceaccount \"trainer\" not found");
    cluster.create(
        new ServiceAccountBuilder().withNewMetadata().withName("trainer").endMetadata().build());

    assertThat(job.awaitPhase(RUNNING).state().reason()).isNull();
  }

  @Test
  void eachTaskOfAChainStartsWhenTheOneBeforeHasEndedAndTheJobThenExpires(Cluster cluster) {
    cluster.create(node("node", GPU_NODE));
    Consumer<PodBuilder> brief =
        pod -> pod.editMetadata().addToAnnotations(Simulator.DURATION, "0").endMetadata();

    Jobs job =
        Jobs.named(cluster, "chain")
            .with("ttlSecondsAfterFinished: 0")
            .task("first", 2, SMALL, "{}", brief)
            .task("second", 2, SMALL, "dependsOn: {name: [first]}", brief)
            .submit();

    eventually(() -> assertThat(cluster.client().resources(Job.class).list().getItems()).isEmpty());
    assertThat(job.creations()).hasSize(4).allSatisfy((_, count) -> assertThat(count).isOne());
  }

  @Test
  void aCommandForAJobThatDoesNotExistIsDeletedWithTheReason(Cluster cluster) {
    Command command = new Command();
    command.getMetadata().setName("abort");
    command.setAction("AbortJob");
    command.setTarget(
        new Command.Target("batch.volcano.sh/v1alpha1", "Job", "absent", "any", null, null));

    cluster.create(command);

    cluster.awaitEvent("abort", "CommandRefused", "there is no job absent");
    assertThat(cluster.client().resource(command).get()).isNull();
  }

  @Test
  void aJobGetsItsClaimScalesAndLeavesNoPodBehind(Cluster cluster) {
    cluster.create(node("node", GPU_NODE));
    Jobs job =
        Jobs.named(cluster, "train")
            .with(
                "volumes: [{mountPath: /out, volumeClaim: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]")
            .task("worker", 2, SMALL, "minAvailable: 1")
            .submit();
    job.await("have its pods", status -> status.pending() == 2);
    String claim = job.get().getSpec().volumes().getFirst().volumeClaimName();
    assertThat(cluster.client().persistentVolumeClaims().list().getItems())
        .extracting(Watch::key)
        .containsExactly(cluster.namespace() + "/" + claim);

    cluster
        .client()
        .resources(Job.class)
        .withName("train")
        .patch(
            PatchContext.of(PatchType.JSON),
            "[{\"op\": \"replace\", \"path\": \"/spec/tasks/0/replicas\", \"value\": 3}]");
    job.await("grow", status -> status.pending() == 3);
    cluster.client().resources(Job.class).withName("train").delete();

    eventually(() -> assertThat(job.pods()).allMatch(pod -> pod.getFinalizers().isEmpty()));
  }
}
