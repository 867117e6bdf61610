package io.merapi.e2e.workloads;

import static io.merapi.api.batch.JobPhase.COMPLETED;
import static io.merapi.api.batch.JobPhase.RUNNING;
import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.workloads.VolcanosObjects.JOB_SPEC;
import static io.merapi.e2e.workloads.VolcanosObjects.NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.GPU_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.batch.CronJob;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobNames;
import io.merapi.api.flow.JobFlow;
import io.merapi.api.flow.JobFlowStatus;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.e2e.fixture.AdmissionOff;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Jobs;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.kube.MergePatch;
import io.merapi.sandbox.Component;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Merapi starts on a cluster that Volcano has left in the middle of its work. */
@OnSandbox
class AdoptionTest {
  private static final String FRAGILE =
      "policies: [{events: [PodEvicted, PodFailed], action: RestartJob}]";

  private final Cluster cluster;
  private final VolcanosObjects volcano;
  private final String scheduledJob = "nightly-" + Instant.now().getEpochSecond() / 60;
  private final List<HasMetadata> untouchable = new ArrayList<>();

  AdoptionTest(Cluster cluster) {
    this.cluster = cluster;
    volcano = new VolcanosObjects(cluster);
  }

  @Test
  void volcanosWorkGoesOnWithTheSamePodsAndRunsToItsEnd() {
    cluster.create(node(NODE, GPU_NODE));
    cluster.awaitReady(NODE);
    HasMetadata automaticGroup;
    try (var _ = new AdmissionOff(cluster)) {
      cluster.sandbox().kill(Component.EXTENDER);
      try {
        layOutJobs();
        layOutFlow();
        layOutCronJob();
        automaticGroup = volcano.deployment("server");
      } finally {
        cluster.sandbox().start(Component.EXTENDER);
      }
    }

    List<String> running = List.of("train", "unplaced", "unadmitted", "etl-load", scheduledJob);
    running.forEach(this::awaitTakeover);
    eventually(() -> {
      assertThat(job("etl-load").get().getFinalizers()).contains("merapi.io/jobflow-tracking");
      assertThat(job(scheduledJob).get().getFinalizers()).contains("merapi.io/cronjob-tracking");
      assertThat(Metadata.annotations(cluster.podGroup(automaticGroup.getMetadata().getName())))
          .containsKey(Names.AUTOMATIC_GROUP);
    });
    // Volcano would make the plugins' objects anew without the first two.
    job("train")
        .await(
            "keep Volcano's entries",
            status ->
                status
                    .controlledResources()
                    .entrySet()
                    .containsAll(
                        Map.of("plugin-svc", "svc", "plugin-ssh", "ssh", "merapi.io/provided", "1")
                            .entrySet()));
    untouchable.forEach(this::assertUnchanged);

    running.forEach(this::finish);
    awaitTakeover("etl-publish");
    finish("etl-publish");
    awaitTakeover("restarting");
    finish("restarting");

    assertAllHaveEnded();
    assertNothingWasMadeTwice();
  }

  private void layOutJobs() {
    HasMetadata train =
        volcano.runningJob(
            "train",
            null,
            "plugins: {svc: [], ssh: []}, " + FRAGILE,
            "controlledResources: {plugin-svc: svc, plugin-ssh: ssh}");
    untouchable.addAll(volcano.companions(train));
    // It ends while neither controller runs.
    job("train").end("worker-0", 0);

    HasMetadata unplaced = volcano.job("unplaced", null, FRAGILE, "Pending", "pending: 2");
    volcano.group(unplaced, "Inqueue");
    volcano.pods(unplaced, null);

    volcano.group(volcano.job("unadmitted", null, FRAGILE, "Pending", ""), "Pending");
    untouchable.add(volcano.completedJob("done", null));

    // Volcano has marked both pods for a restart, and deleted only one.
    HasMetadata restarting = volcano.job("restarting", null, FRAGILE, "Running", "running: 2");
    volcano.group(restarting, "Running");
    MergePatch.of(volcano.pod(restarting, 1, NODE))
        .set("true", "metadata", "annotations", "volcano.sh/controller-out-of-sync")
        .apply(cluster.client());
  }

  /** Its second step runs, and will be deleted the moment that it ends. */
  private void layOutFlow() {
    for (String step : List.of("extract", "load", "publish")) {
      volcano.create(
          "flow.volcano.sh/v1alpha1/JobTemplate", step, null, "spec: {%s}".formatted(JOB_SPEC));
    }
    HasMetadata flow =
        volcano.create(
            "flow.volcano.sh/v1alpha1/JobFlow",
            "etl",
            null,
            """
            spec: {jobRetainPolicy: retain, flows: [{name: extract},
              {name: load, dependsOn: {targets: [extract]}},
              {name: publish, dependsOn: {targets: [load]}}]}
            """);
    untouchable.add(volcano.completedJob("etl-extract", flow));
    volcano.runningJob("etl-load", flow, "ttlSecondsAfterFinished: 0", "");
    volcano.setStatus(
        flow,
        """
        state: {phase: Running}, completedJobs: [etl-extract], runningJobs: [etl-load],
        conditions: {etl-extract: {phase: Completed, createTime: "%s"},
          etl-load: {phase: Running, createTime: "%<s"}},
        jobStatusList: [{name: etl-load, state: Running, startTimestamp: "%<s",
          runningHistories: [{state: Running, startTimestamp: "%<s"}]}]
        """
            .formatted(VolcanosObjects.now()));
  }

  private void layOutCronJob() {
    HasMetadata cronJob =
        volcano.create(
            "batch.volcano.sh/v1alpha1/CronJob",
            "nightly",
            null,
            "spec: {schedule: '@every 24h', jobTemplate: {spec: {%s}}}".formatted(JOB_SPEC));
    HasMetadata run = volcano.runningJob(scheduledJob, cronJob, "", "");
    volcano.setStatus(
        cronJob,
        """
        lastScheduleTime: "%s",
        active: [{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, name: %s, namespace: %s, uid: "%s"}]
        """
            .formatted(
                VolcanosObjects.now(),
                scheduledJob,
                cluster.namespace(),
                run.getMetadata().getUid()));
  }

  private void awaitTakeover(String name) {
    eventually(() ->
        assertThat(job(name).pods())
            .hasSize(2)
            .allMatch(pod ->
                pod.getStatus().getPhase().equals("Succeeded")
                    || (pod.getStatus().getPhase().equals("Running")
                        && pod.hasFinalizer(JobNames.TRACKING))));
    job(name).awaitPhase(RUNNING);
  }

  private void finish(String name) {
    job(name).end("worker-0", 0);
    job(name).end("worker-1", 0);
  }

  private void assertUnchanged(HasMetadata object) {
    assertThat(cluster.client().resource(object).require().getMetadata().getResourceVersion())
        .as("%s %s", object.getKind(), object.getMetadata().getName())
        .isEqualTo(object.getMetadata().getResourceVersion());
  }

  private void assertAllHaveEnded() {
    for (String name : List.of("train", "unplaced", "unadmitted", "restarting", scheduledJob)) {
      assertThat(job(name).awaitPhase(COMPLETED).retryCount()).as(name).isEqualTo(1);
    }
    var client = cluster.client();
    eventually(() -> {
      assertThat(client.resources(JobFlow.class).withName("etl").require().getStatus().phase())
          .isEqualTo(JobFlowStatus.Phase.SUCCEED);
      var nightly = client.resources(CronJob.class).withName("nightly").require().getStatus();
      assertThat(nightly.lastSuccessfulTime()).isNotNull();
      assertThat(client.secrets().list().getItems()).isEmpty();
      // Nothing of ours would keep Volcano from deleting these.
      assertThat(client.resources(Job.class).list().getItems())
          .hasSize(8)
          .flatMap(Job::getFinalizers)
          .isEmpty();
      assertThat(client.pods().list().getItems()).flatMap(Pod::getFinalizers).isEmpty();
    });
  }

  private void assertNothingWasMadeTwice() {
    for (String name :
        List.of("train", "unplaced", "unadmitted", "etl-load", "etl-publish", scheduledJob)) {
      assertThat(job(name).creations())
          .as(name)
          .containsOnly(entry("worker-0", 1L), entry("worker-1", 1L));
    }
    assertThat(job("restarting").creations())
        .containsOnly(entry("worker-0", 1L), entry("worker-1", 2L));
    Stream.of("done", "etl-extract").forEach(name -> assertThat(job(name).creations()).isEmpty());
    assertThat(cluster.history().states(Pod.class))
        .filteredOn(pod -> pod.isMarkedForDeletion())
        .extracting(pod -> pod.getMetadata().getName())
        .isSubsetOf("restarting-worker-1", "etl-load-worker-0", "etl-load-worker-1");
    assertThat(cluster.awaitRunning("server", 2)).containsOnly(NODE);
    assertThat(
            cluster.history().states(PodGroup.class).stream()
                .map(group -> group.getMetadata().getUid())
                .distinct())
        .as("a PodGroup for each of the seven jobs that ran, and the Deployment's")
        .hasSize(8);
  }

  private Jobs job(String name) {
    return Jobs.named(cluster, name);
  }
}
