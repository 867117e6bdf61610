package io.merapi.e2e.fleet;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.sandbox.cluster.ClusterObjects.nodes;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.EnvVar;
import io.merapi.api.batch.Job;
import io.merapi.api.hub.Dispatch;
import io.merapi.api.hub.HubNames;
import io.merapi.api.hub.Part;
import io.merapi.api.training.HyperJob;
import io.merapi.api.training.HyperJobStatus;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Jobs;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/** A namespace in a fleet. Each member has 16 GPUs: east on two nodes, and west on four. */
abstract class FleetFixture {
  static final String FOUR = "nvidia.com/gpu=4";
  static final String EIGHT = "nvidia.com/gpu=8";
  private static final String TASKS =
      """
      tasks:
      - name: worker
        replicas: %d
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: trainer, resources: {limits: {nvidia.com/gpu: 4}}}]
      """;

  static Fleet fleet;

  Cluster hub;
  Cluster east;
  Cluster west;

  @BeforeAll
  static void start() {
    fleet =
        Fleet.up("fleet", "hub.memberTimeout=8s", "hub.startTimeout=25s", "hub.reserveAfter=15s");
    nodes("east", 2, "cpu=64,memory=1Ti," + EIGHT)
        .forEach(node -> fleet.east().client().resource(node).create());
    nodes("west", 4, "cpu=64,memory=1Ti," + FOUR)
        .forEach(node -> fleet.west().client().resource(node).create());
    fleet
        .hub()
        .kubectl("create", "-f", Fleet.foreignCrd("multicluster.x-k8s.io_clusterprofiles.yaml"))
        .succeeded();
  }

  @AfterAll
  static void stop() {
    fleet.close();
  }

  @BeforeEach
  void enter() {
    hub = new Cluster(fleet.hub());
    east = hub.twinIn(fleet.east());
    west = hub.twinIn(fleet.west());
    eventually(() ->
        assertThat(Fleet.vcctl(fleet.hub(), "member list"))
            .containsPattern("east +Ready +0 +16 +16 +Secret")
            .containsPattern("west +Ready +0 +16 +16 +Secret"));
  }

  /** Deleting a workload at the hub must be enough to clear the members. */
  @AfterEach
  void leave() {
    try (Cluster _ = hub;
        Cluster _ = east;
        Cluster _ = west) {
      hub.client().resources(Job.class).delete();
      hub.client().resources(HyperJob.class).delete();
      eventually(
          () -> assertThat(hub.client().resources(Dispatch.class).list().getItems()).isEmpty());
      assertThat(copies()).isEmpty();
    }
  }

  Jobs job(String name, int pods, String resources, String fields) {
    return Jobs.named(hub, name).task("worker", pods, resources).with(fields).submit();
  }

  static String hyperJob(String name, String field, int pods, String ofItsReplicatedJob) {
    return """
    kind: HyperJob
    metadata: {name: %s}
    spec:
      %s
      replicatedJobs:
      - name: trainer
        %s
        templateSpec:
    %s\
    """
        .formatted(
            name,
            field,
            ofItsReplicatedJob,
            TASKS
                .formatted(pods)
                .replace(
                    "template:\n",
                    "template:\n    metadata: {labels: {workload: %s}}\n".formatted(name))
                .indent(6));
  }

  void apply(String yaml) {
    Fleet.apply(hub, yaml);
  }

  String vcctl(String line) {
    return Fleet.vcctl(fleet.hub(), line + " -n " + hub.namespace());
  }

  HyperJobStatus hyperJobStatus(String name) {
    return hub.client().resources(HyperJob.class).withName(name).require().getStatus();
  }

  List<Part> awaitParts(String hyperJob, Part.Stage stage) {
    var dispatch = hub.client().resources(Dispatch.class).withName("hyperjob-" + hyperJob);
    return Cluster.await()
        .alias("the parts of %s to be %s".formatted(hyperJob, stage))
        .until(
            () ->
                Optional.ofNullable(dispatch.get())
                    .map(found -> found.getSpec().parts())
                    .orElse(List.of()),
            parts -> !parts.isEmpty() && parts.stream().allMatch(part -> part.stage() == stage));
  }

  static void awaitReason(Jobs job, String... words) {
    eventually(() -> assertThat(job.status().state().message()).contains(words));
  }

  /** Those of the hub's, each as MEMBER/NAME. */
  List<String> copies() {
    return Stream.of(Map.entry("east/", east), Map.entry("west/", west))
        .flatMap(member ->
            member
                .getValue()
                .client()
                .resources(Job.class)
                .withLabel(HubNames.HUB)
                .list()
                .getItems()
                .stream()
                .map(job -> member.getKey() + job.getMetadata().getName()))
        .sorted()
        .toList();
  }

  List<String> variables(String name) {
    return Stream.of(east, west)
        .flatMap(member -> member.client().pods().list().getItems().stream())
        .flatMap(pod -> pod.getSpec().getContainers().getFirst().getEnv().stream())
        .filter(variable -> variable.getName().equals(name))
        .map(EnvVar::getValue)
        .sorted()
        .toList();
  }
}
