package io.merapi.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.cli.document.Json;
import io.merapi.cli.document.YamlReader;
import io.merapi.cli.snapshot.Snapshot;
import io.merapi.cli.terminal.Exit;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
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
    List<JsonNode> objects =
        new YamlReader("capacity"::equals, _ -> {})
            .read(
                (CLUSTER + "---\n" + RUNNING_POD + "---\n{kind: Namespace, metadata: {name: team}}")
                    .getBytes(StandardCharsets.UTF_8));
    String snapshot =
        Json.pretty(
            Snapshot.of(
                kind ->
                    objects.stream()
                        .filter(object -> Json.text(object, "kind").equals(kind.title()))
                        .toList(),
                Instant.parse("2026-03-02T01:30:00Z")));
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
}
