package io.merapi.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.cli.document.Json;
import io.merapi.cli.document.YamlReader;
import io.merapi.cli.scenario.Documents;
import io.merapi.cli.scenario.Submissions;
import io.merapi.cli.snapshot.Snapshot;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.trace.Source;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ManifestSimulationTest extends WithFiles {
  private static final String CLUSTER =
      """
      apiVersion: v1
      kind: Node
      metadata: {name: host, labels: {pool: a}}
      status: {capacity: {cpu: 8, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}}
      ---
      apiVersion: scheduling.k8s.io/v1
      kind: PriorityClass
      metadata: {name: urgent}
      value: 100
      """;

  private static final String JOB =
      """
      ---
      apiVersion: batch.volcano.sh/v1alpha1
      kind: Job
      metadata:
        name: %s
        annotations: {merapi.io/simulated-submit: %s, merapi.io/simulated-run-time: 1h}
      spec:
        priorityClassName: "%s"
        tasks:
        - replicas: 2
          template:
            spec:
              containers: [{name: main, resources: {limits: {nvidia.com/gpu: 4}}}]
      """;

  private static final String RUNNING_POD =
      """
      apiVersion: v1
      kind: Pod
      metadata:
        name: old
        namespace: team
        uid: old
        creationTimestamp: "2026-03-02T00:00:00Z"
        ownerReferences: [{controller: true, name: owner, uid: owner}]
        annotations:
          merapi.io/running-estimate: 2h
          kubectl.kubernetes.io/last-applied-configuration: hunter2
      spec:
        schedulerName: volcano
        nodeName: host
        nodeSelector: {pool: a}
        volumes: [{name: key, secret: {secretName: hunter2}}]
        initContainers: [{name: first, args: [hunter2]}]
        containers:
        - name: main
          command: [login, hunter2]
          env: [{name: PASSWORD, value: hunter2}]
          livenessProbe: {exec: {command: [hunter2]}}
          resources: {limits: {nvidia.com/gpu: "8"}}
      status:
        phase: Running
        startTime: "2026-03-02T00:00:00Z"
        containerStatuses: [{lastState: {terminated: {message: hunter2}}}]
      """;

  @Test
  void twoConfigurationsAreComparedAndAnEvictedJobStartsOver() {
    String manifests =
        file(
            "all.yaml",
            CLUSTER + JOB.formatted("slow", "0s", "") + JOB.formatted("hot", "30m", "urgent"));
    String gentle =
        file("gentle.conf", "{actions: 'enqueue, allocate', tiers: [{plugins: [{name: gang}]}]}");

    JsonNode figures = figures("-f", manifests, "--compare", gentle);

    assertThat(figures.findValues("evictions")).map(JsonNode::asInt).containsExactly(1, 0);
    assertThat(figures.findValues("maxWaitSeconds"))
        .map(JsonNode::asInt)
        .containsExactly(5_400, 1_800);
    assertThat(figures.get("lostGpuHours").asDouble()).isEqualTo(4);
  }

  @Test
  void aDeploymentIsAGangByItsAnnotation() {
    String deployment =
        """
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: serve, annotations: {scheduling.volcano.sh/group-min-member: "%d"}}
        spec:
          replicas: 3
          template: {spec: {schedulerName: volcano, containers: [{name: main, resources: {limits: {nvidia.com/gpu: 3}}}]}}
        """;

    assertThat(
            figures("-f", file("two.yaml", CLUSTER + deployment.formatted(2)))
                .get("gpuAllocationPercent")
                .asDouble())
        .isEqualTo(75);
    assertThat(simulate("-f", file("three.yaml", CLUSTER + deployment.formatted(3))).succeeded())
        .contains("default/serve: the gang needs 9 nvidia.com/gpu");
  }

  @Test
  void aSnapshotHasNoSecretAndGoesOnFromWhenItWasTaken() {
    String snapshot =
        snapshotOf(
            CLUSTER + "---\n" + RUNNING_POD + "---\n{kind: Namespace, metadata: {name: team}}");
    String stored = file("snapshot.json", snapshot);

    assertThat(snapshot).doesNotContain("hunter2");
    assertThat(
            figures("-f", stored, "-f", file("job.yaml", JOB.formatted("next", "0s", "")))
                .get("maxWaitSeconds")
                .asInt())
        .isEqualTo(1_800);
    JsonNode evicting =
        figures("-f", stored, "-f", file("job.yaml", JOB.formatted("next", "0s", "urgent")));
    assertThat(evicting.get("evictions").asInt()).isEqualTo(1);
    assertThat(evicting.get("jobsStarted").asInt()).isEqualTo(2);
  }

  @Test
  void aLaterWorkloadReplacesItsLikeAndOneThatHasItsPodsGetsNoMore() {
    String workload =
        """
        ---
        apiVersion: apps/v1
        kind: %s
        metadata: {name: serve, %s}
        spec:
          replicas: %d
          template: {spec: {schedulerName: volcano, containers: [{name: main, resources: {limits: {nvidia.com/gpu: 2}}}]}}
        """;
    String replaced =
        workload.formatted("Deployment", "", 4)
            + workload.formatted("Deployment", "namespace: default", 1);
    String saved =
        workload.formatted("Deployment", "uid: top", 1)
            + workload.formatted("ReplicaSet", "ownerReferences: [{uid: top}]", 1);

    assertThat(List.of(replaced, saved))
        .map(text ->
            figures("-f", file("all.yaml", CLUSTER + text)).get("gpuAllocationPercent").asDouble())
        .containsExactly(25.0, 25.0);
  }

  @Test
  void aRuntimeClassDoesNotOpenACordonedNode() {
    String cordoned = CLUSTER.replace("status:", "spec: {unschedulable: true}\nstatus:");
    String job =
        JOB.formatted("slow", "0s", "")
            .replace("containers:", "runtimeClassName: nvidia\n        containers:");

    assertThat(figures("-f", file("all.yaml", cordoned + job)).get("jobsNeverStarted").asInt())
        .isOne();
  }

  @Test
  void podsGetClaimsOfTheirOwnAndASnapshotKeepsAVolumeBound() {
    String offered =
        """
        ---
        {apiVersion: v1, kind: PersistentVolumeClaim, spec: {volumeName: disk},
         metadata: {name: data, annotations: {pv.kubernetes.io/bind-completed: "yes"}}}
        ---
        {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: card}, spec: {}}
        ---
        {apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: cards},
         spec: {driver: example.com, nodeName: host, pool: {name: host, generation: 1, resourceSliceCount: 1}, devices: [{name: only}]}}
        ---
        {apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: one},
         spec: {spec: {devices: {requests: [{name: card, exactly: {deviceClassName: card, allocationMode: ExactCount, count: 1}}]}}}}
        """;
    String pod =
        """
        ---
        apiVersion: v1
        kind: Pod
        metadata: {name: %s, annotations: {merapi.io/simulated-run-time: 1h}}
        spec:
          schedulerName: volcano
          containers: [{name: main}]
          resourceClaims: [{name: card, resourceClaimTemplateName: one}]
          volumes: [{name: data, persistentVolumeClaim: {claimName: data}}, {name: scratch, ephemeral: {}}]
        """;

    JsonNode figures =
        figures(
            "-f", file("snapshot.json", snapshotOf(CLUSTER + offered)),
            "-f", file("pods.yaml", pod.formatted("first") + pod.formatted("second")));

    assertThat(figures.get("neverStarted")).isEmpty();
    assertThat(figures.get("maxWaitSeconds").asInt()).isEqualTo(3_600);
  }

  @Test
  void fillingNeverGivesAwayTheRoomOfAYoungerJobThatRuns() {
    String older =
        RUNNING_POD
            .replace(" old\n", " older\n")
            .replace("03-02", "03-01")
            .replace("  nodeName: host\n", "")
            .replace("Running", "Pending");

    JsonNode figures =
        figures(
            "-f", file("all.yaml", CLUSTER + "---\n" + older + "---\n" + RUNNING_POD),
            "--trace", file("jobs.csv", "submit,duration,gpus\n0,1,8\n"),
            "--inflate", "1");

    assertThat(figures.get("jobsStarted").asInt()).isOne();
  }

  @Test
  void aManifestThatIsExplainedKeepsItsLastAppliedCopyToItself() {
    String job =
        JOB.formatted("slow", "0s, kubectl.kubernetes.io/last-applied-configuration: hunter2", "");
    var documents = Documents.in(Source.of(Path.of(file("job.yaml", job))), _ -> {});

    assertThat(Submissions.in(documents, List.of("volcano"), _ -> Optional.empty(), _ -> {}))
        .singleElement()
        .asString()
        .contains("simulated-run-time")
        .doesNotContain("hunter2");
  }

  @Test
  void whatIsNotSimulatedIsNamed() {
    String others =
        """
        ---
        {apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly}}
        ---
        {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: main}]}}
        """;

    assertThat(simulate("-f", file("all.yaml", CLUSTER + others)).err())
        .contains("document 3 (CronJob nightly): it is left out", "wait for another scheduler");
  }

  @Test
  void aFaultNamesItsObject() {
    simulate(
            "-f",
            file(
                "all.yaml",
                CLUSTER + JOB.formatted("slow", "0s", "").replace("replicas: 2", "replicas: two")))
        .failed(Exit.BAD_INPUT, "all.yaml, document 3 (Job slow): spec.tasks[0].replicas");
    simulate("-f", file("job.yaml", JOB.formatted("slow", "0s", "")))
        .failed(Exit.BAD_INPUT, "there is no node");
    simulate("-f", file("all.yaml", CLUSTER + JOB.formatted("slow", "soon", "")))
        .failed(Exit.BAD_INPUT, "merapi.io/simulated-submit of PodGroup default/slow");
  }

  private static String snapshotOf(String manifests) {
    List<JsonNode> objects =
        new YamlReader("capacity"::equals, _ -> {})
            .read(manifests.getBytes(StandardCharsets.UTF_8));
    return Json.pretty(
        Snapshot.of(
            kind ->
                objects.stream()
                    .filter(object -> Json.text(object, "kind").equals(kind.title()))
                    .toList(),
            Instant.parse("2026-03-02T01:30:00Z")));
  }
}
