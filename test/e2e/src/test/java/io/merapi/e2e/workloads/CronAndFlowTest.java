package io.merapi.e2e.workloads;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.merapi.api.Metadata;
import io.merapi.api.batch.CronJob;
import io.merapi.api.batch.CronJobStatus;
import io.merapi.api.batch.Job;
import io.merapi.api.flow.FlowNames;
import io.merapi.api.flow.JobFlow;
import io.merapi.api.flow.JobFlowSpec;
import io.merapi.api.flow.JobFlowStatus;
import io.merapi.api.flow.JobFlowStatus.Phase;
import io.merapi.api.flow.JobTemplate;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Jobs;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.kube.MergePatch;
import io.merapi.sandbox.Component;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;

/** CronJobs and JobFlows. A run is made due by moving the last one into the past. */
@OnSandbox
class CronAndFlowTest {
  private static final String MESSAGE = "merapi.io/message";

  private final Cluster cluster;
  private final KubernetesClient client;

  CronAndFlowTest(Cluster cluster) {
    this.cluster = cluster;
    client = cluster.client();
    cluster.create(node("host", "cpu=16"));
  }

  @Test
  void volcanosExamplesRun() throws IOException {
    // The flow comes first, and so must wait for its templates.
    Manifests.createVolcanos(cluster, "jobflow-dag.yaml");
    awaitMessage(flow("test"), "Step a waits for a JobTemplate");
    Manifests.createVolcanos(cluster, "jobflow-templates.yaml");
    Manifests.createVolcanos(cluster, "cronjob-basic.yaml");
    Resource<CronJob> cron = cron("volcano-cronjob-example");
    MergePatch.of(cron.require()).set(null, "spec", "startingDeadlineSeconds").apply(client);
    setLastRun(cron, Duration.ofHours(1));

    for (List<String> stage :
        List.of(List.of("a"), List.of("b"), List.of("c", "d"), List.of("e"))) {
      eventually(() ->
          assertThat(flow("test").require().getStatus().runningJobs())
              .containsExactlyElementsOf(stage.stream().map(step -> "test-" + step).toList()));
      stage.forEach(step -> end("test-" + step, "default-nginx-0", 0));
    }
    String run = awaitActive(cron).getName();
    end(run, "task-1-0", 0);

    assertThat(awaitPhase("test", Phase.SUCCEED).completedJobs()).hasSize(5);
    assertThat(Long.parseLong(run.substring("volcano-cronjob-example-".length())) % 5).isZero();
    eventually(() -> {
      assertThat(jobNames()).contains(run).noneMatch(name -> name.startsWith("test-"));
      assertThat(job(run).require().getFinalizers()).isEmpty();
      assertThat(reasons("volcano-cronjob-example"))
          .contains("SuccessfulCreate", "MissSchedule", "SawCompletedJob");
      assertThat(
              cluster
                  .sandbox()
                  .metric(
                      "volcano_jobflow_succeed_phase_count{jobflow_namespace=\"%s\"}"
                          .formatted(cluster.namespace())))
          .contains(1.0);
      assertThat(
              cluster
                  .sandbox()
                  .metric(
                      "merapi_cronjob_last_successful_time_seconds{cronjob_name=\"volcano-cronjob-example\",cronjob_namespace=\"%s\"}"
                          .formatted(cluster.namespace())))
          .contains(
              (double)
                  Instant.parse(job(run).require().getStatus().state().lastTransitionTime())
                      .getEpochSecond());
    });
  }

  @Test
  void ourTrainingFlowLoopsUntilFewEnoughPodsFail() throws IOException {
    Manifests.createOurs(cluster, "flow-training.yaml");

    for (int round = 1; round <= 2; round++) {
      String ending = round == 1 ? "" : "-2";
      Pod trainer = end("model-train" + ending, "main-0", 0);
      assertThat(trainer.getSpec().getContainers().getFirst().getEnv())
          .contains(
              new EnvVar("RATE", "0.01", null), new EnvVar("MERAPI_FLOW_ROUND", "" + round, null));
      for (int pod = 0; pod < 4; pod++) {
        end("model-evaluate" + ending, "main-" + pod, pod + round < 3 ? 1 : 0);
      }
    }
    end("model-publish", "main-0", 0);

    JobFlowStatus status = awaitPhase("model", Phase.SUCCEED);
    assertThat(status.completedJobs())
        .containsExactly("model-publish", "model-train", "model-train-2");
    assertThat(status.failedJobs()).containsExactly("model-evaluate", "model-evaluate-2");
    assertThat(status.conditions())
        .extractingByKey("model-report")
        .extracting(JobFlowStatus.Condition::phase)
        .isEqualTo("Skipped");
    eventually(() -> {
      assertThat(jobNames()).containsOnly("model-evaluate", "model-evaluate-2", "model-publish");
      assertThat(
              client
                  .resources(JobTemplate.class)
                  .withName("evaluate")
                  .require()
                  .getStatus()
                  .jobDependsOnList())
          .containsExactly("model-evaluate", "model-evaluate-2");
    });
  }

  @Test
  void aRunningFlowIsGuardedAndLeavesNoFinalizerBehind() throws IOException {
    Manifests.createOurs(cluster, "flow-probe.yaml");
    Resource<JobFlow> flow = flow("serving");
    // A simulated pod has no network.
    awaitMessage(flow, "to serve /ready on port 8080: pod serving-server-main-0 has no address");

    eventually(() ->
        assertThatThrownBy(() -> flow.dryRun().delete())
            .hasMessageContaining("the flow is running"));
    MergePatch.of(flow.require())
        .set("true", "metadata", "annotations", FlowNames.ALLOW_DELETION)
        .apply(client);
    flow.delete();

    eventually(() ->
        assertThat(job("serving-server").get())
            .matches(job -> job == null || job.getFinalizers().isEmpty()));
  }

  @Test
  void aCrashRepeatsNoRunAndLosesNoOutcome() throws IOException {
    Manifests.createOurs(cluster, "cron-nightly.yaml");
    Resource<CronJob> cron = cron("nightly");
    MergePatch.of(cron.require()).set("@every 1h", "spec", "schedule").apply(client);
    setLastRun(cron, Duration.ofMinutes(90));
    ObjectReference run = awaitActive(cron);
    CronJobStatus recorded = cron.require().getStatus();
    assertThat(Metadata.annotations(job(run.getName()).require()).get(CronJob.SCHEDULED_TIME))
        .matches(".*-0[45]:00");
    submitFlow(
        """
        [{name: first}, {name: beside, dependsOn: {targets: [first], probe: {taskStatusList: [{taskName: main, phase: Running}]}}},
         {name: last, dependsOn: {targets: [first]}}]\
        """);
    eventually(() ->
        assertThat(flow("steps").require().getStatus().runningJobs())
            .containsExactly("steps-beside", "steps-first"));

    // As if it had died between a job's end and the flow's record, and between making a run and
    // recording it.
    cluster.sandbox().kill(Component.EXTENDER);
    MergePatch.of(job("steps-first").require())
        .set("Completed", "status", "state", "phase")
        .applyToStatus(client);
    job("steps-first").delete();
    String earlier =
        Instant.parse(recorded.lastScheduleTime()).minus(Duration.ofHours(1)).toString();
    MergePatch.of(cron.require())
        .change(recorded, new CronJobStatus(List.of(), earlier, null), "status")
        .applyToStatus(client);
    job(run.getName()).delete();
    cluster.sandbox().start(Component.EXTENDER);

    eventually(() -> assertThat(jobNames()).containsOnly("steps-beside", "steps-last"));
    assertThat(flow("steps").require().getStatus().completedJobs()).containsExactly("steps-first");
    assertThat(cron.require().getStatus().lastScheduleTime())
        .isEqualTo(recorded.lastScheduleTime());

    job("steps-last").delete();
    assertThat(awaitPhase("steps", Phase.FAILED).terminatedJobs()).containsExactly("steps-last");
    awaitMessage(flow("steps"), "The job of step last is Terminated");
  }

  @Test
  void aCronJobKeepsTimeReplacesItsJobsAndSaysWhyOneIsRefused() throws IOException {
    Manifests.createOurs(cluster, "cron-nightly.yaml");
    Resource<CronJob> cron = cron("nightly");
    MergePatch.of(cron.require()).set("@every 1s", "spec", "schedule").apply(client);
    String first = awaitActive(cron).getName();

    eventually(() -> assertThat(jobNames()).isNotEmpty().doesNotContain(first));

    MergePatch.of(cron.require())
        .set("not a label", "spec", "jobTemplate", "metadata", "labels", "team")
        .apply(client);
    awaitMessage(cron, "Cannot create job nightly-", "not a label");
    MergePatch.of(cron.require()).set(true, "spec", "suspend").apply(client);
    eventually(() -> {
      assertThat(Metadata.annotation(cron.require(), MESSAGE)).isEmpty();
      assertThat(reasons("nightly")).contains("SuccessfulDelete", "FailedCreate");
    });
  }

  private void submitFlow(String steps) {
    JobFlow flow =
        client
            .getKubernetesSerialization()
            .unmarshal(
                "metadata: {name: steps}\nspec: {flows: %s}".formatted(steps), JobFlow.class);
    for (JobFlowSpec.Step step : flow.getSpec().flows()) {
      var template = new JobTemplate();
      template.getMetadata().setName(step.name());
      template.setSpec(Jobs.named(cluster, step.name()).task("main", 1, "cpu=1").build().getSpec());
      cluster.create(template);
    }
    cluster.create(flow);
  }

  /** Ends a pod as soon as it exists and runs, and returns it. */
  private Pod end(String job, String pod, int exitCode) {
    Pod found =
        Cluster.await()
            .alias("pod " + job + "-" + pod)
            .until(() -> client.pods().withName(job + "-" + pod).get(), Objects::nonNull);
    Jobs.named(cluster, job).end(pod, exitCode);
    return found;
  }

  private void setLastRun(Resource<CronJob> cron, Duration ago) {
    MergePatch.of(cron.require())
        .set(
            Instant.now().minus(ago).truncatedTo(ChronoUnit.SECONDS).toString(),
            "status",
            "lastScheduleTime")
        .applyToStatus(client);
  }

  private static ObjectReference awaitActive(Resource<CronJob> cron) {
    return Cluster.await()
        .until(() -> cron.require().getStatus().active(), active -> !active.isEmpty())
        .getFirst();
  }

  private JobFlowStatus awaitPhase(String flow, Phase phase) {
    return Cluster.await()
        .until(() -> flow(flow).require().getStatus(), status -> status.phase() == phase);
  }

  private static void awaitMessage(Resource<? extends HasMetadata> owner, String... parts) {
    eventually(
        () -> assertThat(Metadata.annotations(owner.require()).get(MESSAGE)).contains(parts));
  }

  private List<String> reasons(String name) {
    return cluster.events(name).stream().map(Event::getReason).toList();
  }

  private List<String> jobNames() {
    return client.resources(Job.class).list().getItems().stream()
        .map(job -> job.getMetadata().getName())
        .toList();
  }

  private Resource<Job> job(String name) {
    return client.resources(Job.class).withName(name);
  }

  private Resource<CronJob> cron(String name) {
    return client.resources(CronJob.class).withName(name);
  }

  private Resource<JobFlow> flow(String name) {
    return client.resources(JobFlow.class).withName(name);
  }
}
