package io.merapi.e2e.workloads;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.sandbox.cluster.ClusterObjects.GPU_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.batch.JobAction;
import io.merapi.api.batch.JobPhase;
import io.merapi.api.flow.FlowNames;
import io.merapi.api.flow.JobFlow;
import io.merapi.api.flow.JobFlowStatus;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.scheduling.QueueStatus;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Command;
import io.merapi.e2e.fixture.Command.Result;
import io.merapi.e2e.fixture.Jobs;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.e2e.fixture.Queues;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The programs in {@code bin}, as a user runs them. Each run starts a JVM, so there are few. */
@OnSandbox
class VcctlTest {
  private final Cluster cluster;

  VcctlTest(Cluster cluster) {
    this.cluster = cluster;
  }

  /** NS stands for the test's namespace. */
  private Result run(String line) {
    return Command.run(
        // Neither a plain locale nor options for other JVMs may matter.
        Map.of(
            "KUBECONFIG",
            cluster.sandbox().kubeconfig().toString(),
            "LC_ALL",
            "C",
            "JAVA_OPTS",
            "-XX:+UseG1GC"),
        (Object[]) ("bin/" + line.replace("NS", cluster.namespace())).split(" "));
  }

  private static void assertFailed(Result result, int exitCode, String message) {
    assertThat(result.output()).hasLineCount(1).contains(message);
    assertThat(result.exitCode()).isEqualTo(exitCode);
  }

  @Test
  void aJobIsRunShownSuspendedResumedAndCancelled() {
    cluster.create(node("gpu", GPU_NODE));
    Jobs job = Jobs.named(cluster, "train");

    assertThat(run("vsub -n train -N NS -r 2 -m 2").succeeded())
        .isEqualTo("run job train successfully\n");
    run("vcctl job wait train -n NS --for Running --timeout 2m").succeeded();

    assertThat(run("vcctl job list -n NS").succeeded())
        .containsPattern("\ntrain +[-\\d]{10} +Running +Batch +2 +2 +0 +2 +0 +0 +0 +0");
    assertThat(run("vcctl pod list -n NS -j train -o wide").succeeded())
        .containsPattern("\ntrain-default0-1 +1/1 +Running +0 +\\w+ +\\S+ +gpu +train +default0");

    run("vcctl job suspend -N train -n NS").succeeded();
    job.awaitPhase(JobPhase.ABORTED);
    cluster.awaitEvent("train", "CommandIssued", "AbortJob");
    assertThat(run("vcctl job view -N train -n NS").succeeded())
        .containsPattern("Phase: *\tAborted")
        .contains("CommandIssued");

    run("vresume -n train -N NS").succeeded();
    job.awaitPhase(JobPhase.RUNNING);
    job.command(JobAction.TERMINATE_JOB);
    assertFailed(run("vcctl job wait train -n NS --timeout 2m"), 6, "job train is Terminated");

    assertThat(run("vcancel -n train -N NS").succeeded())
        .isEqualTo("cancel job train successfully\n");
    assertFailed(run("vjobs -n train -N NS"), 3, "\"train\" not found");
  }

  @Test
  void aQueueIsMadeClosedRefusesAJobAndIsOpened() {
    var queues = new Queues(cluster);
    String name = cluster.namespace();
    try {
      run("vcctl queue create -n NS -w 2 -S Closed").succeeded();
      queues.awaitState(QueueStatus.State.CLOSED, name);
      assertFailed(run("vcctl job run early -n NS -q NS"), 1, "Closed");

      run("vcctl queue operate -n NS -a update -w 5").succeeded();
      run("vcctl queue operate -n NS -a open").succeeded();
      queues.awaitState(QueueStatus.State.OPEN, name);

      assertThat(run("vcctl queue list").succeeded()).containsPattern(name + " +5 +Open +root +0");
    } finally {
      run("vcctl queue delete -n NS").succeeded();
    }
    assertThat(cluster.client().resources(Queue.class).withName(name).get()).isNull();
  }

  @Test
  void aFlowIsMadeFromFilesAndDeletedOnlyByForce(@TempDir Path folder) throws IOException {
    cluster.create(node("gpu", GPU_NODE));
    Path templates =
        Files.writeString(
            folder.resolve("templates.yaml"),
            """
            metadata: {name: first}
            spec:
              tasks:
              - replicas: 1
                template: {spec: {containers: [{name: main, image: busybox, args: [sleep, 60, ---]}]}}
            ---
            metadata: {name: second}
            spec:
              maxRetrys: 2
              tasks: [{replicas: 1, template: {spec: {containers: [{name: main, image: busybox}]}}}]
            """);
    Path flow =
        Files.writeString(
            folder.resolve("flow.yaml"), "{metadata: {name: etl}, spec: {flows: [{name: first}]}}");

    assertThat(run("vcctl jobtemplate create -n NS -f " + templates).succeeded())
        .contains(
            "Created JobTemplate: " + cluster.namespace() + "/second",
            "warning: unknown field \"spec.maxRetrys\"");
    run("vcctl jobflow create -n NS -f " + flow).succeeded();
    var stored = cluster.client().resources(JobFlow.class).withName("etl");
    eventually(() ->
        assertThat(stored.require().getStatus().phase()).isEqualTo(JobFlowStatus.Phase.RUNNING));

    assertThat(cluster.pod("etl-first-default0-0").getSpec().getContainers().getFirst().getArgs())
        .containsExactly("sleep", "60", "---");
    assertThat(run("vcctl jobflow describe -n NS").succeeded())
        .contains("kind: JobFlow\n", "phase: Running\n");
    assertFailed(run("vcctl jobflow delete -n NS -N etl"), 1, FlowNames.ALLOW_DELETION);
    run("vcctl jobflow delete -n NS --force -f " + flow).succeeded();
    eventually(() -> assertThat(stored.get()).isNull());
  }
}
