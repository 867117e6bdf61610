package io.merapi.e2e.fleet;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Cluster.steadily;
import static io.merapi.sandbox.cluster.ClusterObjects.nodes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Secret;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobAction;
import io.merapi.api.batch.JobPhase;
import io.merapi.api.data.DataSource;
import io.merapi.api.data.DataSourceClaim;
import io.merapi.api.hub.Dispatch;
import io.merapi.api.hub.HubNames;
import io.merapi.api.hub.Part;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.training.HyperJob;
import io.merapi.api.training.HyperJobStatus;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Jobs;
import io.merapi.e2e.fixture.Queues;
import io.merapi.e2e.fixture.Sandbox;
import io.merapi.e2e.fixture.Workloads;
import io.merapi.kube.MergePatch;
import io.merapi.sandbox.Component;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each member has 16 GPUs: east on two nodes, and west on four. */
class FleetTest {
  private static final String FOUR = "nvidia.com/gpu=4";
  private static final String EIGHT = "nvidia.com/gpu=8";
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

  private static Fleet fleet;

  private Cluster hub;
  private Cluster east;
  private Cluster west;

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

  @Test
  void aLimitHoldsOverBothMembersAndPriorityChoosesWhoIsNext() {
    new Queues(hub).create("team", "capability: {nvidia.com/gpu: 24}");
    Stream.of(hub, east, west).forEach(each -> each.create(Workloads.priorityClass("urgent", 10)));
    Jobs first = job("first", 4, FOUR, "queue: team");
    first.awaitPhase(JobPhase.RUNNING);
    Jobs second = job("second", 2, FOUR, "queue: team");
    second.awaitPhase(JobPhase.RUNNING);
    assertThat(copies()).containsExactly("east/first", "west/second");

    Jobs early = job("early", 2, FOUR, "queue: team");
    Jobs urgent = job("urgent", 2, FOUR, "queue: team\npriorityClassName: urgent");
    awaitReason(urgent, "queue team has a capability of 24 with 24 in use");
    awaitReason(early, "queue team");
    assertThat(vcctl("explain job early"))
        .contains("waits at the hub", "team, in place 2 of 2", "west: it could start early now");
    assertThat(new Queues(hub).get("team").getStatus().allocated())
        .containsEntry("nvidia.com/gpu", "24");

    west.finishPods("second");
    assertThat(second.awaitPhase(JobPhase.COMPLETED).succeeded()).isEqualTo(2);
    urgent.awaitPhase(JobPhase.RUNNING);
    steadily(
        () -> assertThat(copies()).containsExactly("east/first", "west/second", "west/urgent"));
  }

  @Test
  void weightsDivideTheWholeFleet() {
    Queues queues = new Queues(hub);
    queues.create("large", "weight: 3");
    queues.create("small", "weight: 1");
    apply(hyperJob("filler", "", 4, "replicas: 2"));
    awaitParts("filler", Part.Stage.STARTED);
    for (String queue : List.of("small", "large")) {
      IntStream.range(0, 8).forEach(index -> job(queue + index, 1, FOUR, "queue: " + queue));
    }
    awaitReason(Jobs.named(hub, "large7"), "no member can start it");

    hub.client().resources(HyperJob.class).delete();

    eventually(() -> assertThat(copies()).hasSize(8).noneMatch(copy -> copy.contains("filler")));
    assertThat(copies()).filteredOn(copy -> copy.contains("small")).hasSize(2);
  }

  @Test
  void aJobGoesToTheOnlyMemberThatFitsAndOneThatFitsNoneSaysWhatEachLacks() {
    Jobs wide = job("wide", 1, EIGHT, "{}");
    Jobs huge = job("huge", 3, "nvidia.com/gpu=5", "{}");
    Jobs apart =
        Jobs.named(hub, "apart")
            .task(
                "worker",
                3,
                "nvidia.com/gpu=1",
                "{}",
                pod ->
                    pod.editSpec()
                        .editFirstContainer()
                        .addNewPort()
                        .withContainerPort(80)
                        .withHostPort(80)
                        .endPort()
                        .endContainer()
                        .endSpec())
            .submit();

    assertThat(wide.awaitPhase(JobPhase.RUNNING).controlledResources())
        .containsEntry(HubNames.MEMBER, "east");
    assertThat(apart.awaitPhase(JobPhase.RUNNING).controlledResources())
        .containsEntry(HubNames.MEMBER, "west");
    awaitReason(
        huge,
        "east: even with nothing else running, ",
        "room for 2 of the 3 pods",
        "west: ",
        "none is large enough");
    assertThat(vcctl("part list"))
        .containsPattern("job/apart +apart +west +Started +3")
        .containsPattern("job/wide +wide +east +Started +1");
    assertThat(copies()).containsExactly("east/wide", "west/apart");
  }

  @Test
  void commandsAndScalingFollowAJobWithinItsQueuesLimit() {
    new Queues(hub).create("team", "capability: {nvidia.com/gpu: 8}");
    Jobs train = job("train", 2, FOUR, "queue: team\nttlSecondsAfterFinished: 2");
    train.awaitPhase(JobPhase.RUNNING);
    Jobs other = job("other", 1, FOUR, "queue: team");

    train.command(JobAction.ABORT_JOB);
    other.awaitPhase(JobPhase.RUNNING);
    train.command(JobAction.RESUME_JOB);
    awaitReason(train, "it waits to be resumed", "queue team");
    other.command(JobAction.TERMINATE_JOB);
    assertThat(train.awaitPhase(JobPhase.RUNNING).retryCount()).isEqualTo(1);

    fleet
        .hub()
        .kubectl(
            "patch",
            "vcjob",
            "train",
            "-n",
            hub.namespace(),
            "--type=json",
            "-p",
            "[{op: replace, path: /spec/tasks/0/replicas, value: 3}]")
        .succeeded();
    awaitReason(train, "its new replicas wait", "queue team");
    fleet
        .hub()
        .kubectl(
            "patch",
            "queue",
            "team",
            "--type=merge",
            "-p",
            "{\"spec\": {\"capability\": {\"nvidia.com/gpu\": 12}}}")
        .succeeded();
    train.await("have three pods", status -> status.running() == 3);

    train.command(JobAction.COMPLETE_JOB);
    eventually(() -> assertThat(copies()).containsExactly("east/other"));
  }

  @Test
  void theTwoHalvesOfASplitJobStartTogetherWithTheirRanks() {
    fleet.west().stop(Component.KUBE_SCHEDULER);
    try {
      apply(
          hyperJob(
              "llm",
              "plugins: {pytorch: ['--master-addr={pod}.{job}.{cluster}.example']}",
              6,
              "splitPolicy: {mode: static, accelerators: 12}"));
      eventually(() ->
          assertThat(east.client().resources(PodGroup.class).list().getItems())
              .anySatisfy(group ->
                  assertThat(group.getStatus().conditions())
                      .anyMatch(condition -> HubNames.HELD.equals(condition.reason()))));
      assertThat(east.history().bindings()).isEmpty();
    } finally {
      fleet.west().start(Component.KUBE_SCHEDULER);
    }

    List<Part> parts = awaitParts("llm", Part.Stage.STARTED);
    assertThat(parts).extracting(Part::member).containsExactlyInAnyOrder("east", "west");
    assertThat(variables("RANK")).containsExactly("0", "1", "2", "3", "4", "5");
    assertThat(variables("WORLD_SIZE")).containsOnly("6");
    assertThat(variables("MASTER_ADDR"))
        .containsOnly(
            "llm-trainer-0-worker-0.llm-trainer-0.%s.example".formatted(parts.getFirst().member()));
    eventually(() ->
        assertThat(hyperJobStatus("llm").replicatedJobsStatus().getFirst().running()).isEqualTo(6));

    Stream.of(east, west).forEach(member -> member.finishPods("llm"));
    eventually(() ->
        assertThat(hyperJobStatus("llm").conditions())
            .anyMatch(condition -> condition.type().equals(HyperJobStatus.COMPLETED)));
    assertThat(hyperJobStatus("llm").splitCount()).isEqualTo(2);
  }

  @Test
  void anAutoSplitTakesTheFewestClustersThatHaveRoom() {
    apply(hyperJob("small", "", 1, "splitPolicy: {mode: auto}"));
    assertThat(awaitParts("small", Part.Stage.STARTED)).hasSize(1);

    apply(hyperJob("narrow", "maxDomains: 1", 6, "splitPolicy: {mode: auto}"));
    eventually(() ->
        assertThat(hyperJobStatus("narrow").conditions())
            .anyMatch(condition ->
                condition.message().contains("maxDomains")
                    && condition.message().contains("it has room for 4")));
    apply(hyperJob("large", "", 1, "splitPolicy: {mode: auto, accelerators: 24}"));

    assertThat(awaitParts("large", Part.Stage.STARTED))
        .extracting(part -> part.replicas().get("worker"))
        .containsExactly(4, 2);
    assertThat(vcctl("explain hyperjob large"))
        .contains("large-trainer-0 in west: Started", "large-trainer-1 in east: Started");
    assertThatThrownBy(() -> apply(hyperJob("odd", "", 1, "splitPolicy: {accelerators: 6}")))
        .hasMessageContaining(
            "spec.replicatedJobs[0].splitPolicy: 6 nvidia.com/gpu cannot be made up");
  }

  @Test
  void aLostMembersJobRestartsElsewhereAndItsOldCopyGoesWhenItReturns() {
    Jobs movable = job("movable", 1, FOUR, "{}");
    Jobs tied = job("tied", 1, EIGHT, "{}");
    Stream.of(movable, tied).forEach(job -> job.awaitPhase(JobPhase.RUNNING));
    assertThat(copies()).containsExactly("east/movable", "east/tied");

    fleet.east().signal(Component.KUBE_APISERVER, "STOP");
    try {
      fleet.awaitState("east", "Lost");
      west.awaitRunning("movable", 1);
      job("newcomer", 1, FOUR, "{}").awaitPhase(JobPhase.RUNNING);
      awaitReason(tied, "member east is Lost", "no member can start it");
    } finally {
      fleet.east().signal(Component.KUBE_APISERVER, "CONT");
    }

    eventually(
        () -> assertThat(copies()).containsExactly("east/tied", "west/movable", "west/newcomer"));
    assertThat(east.pods("movable")).isEmpty();
    tied.await("run on", status -> status.state().message() == null && status.running() == 1);
    assertThat(Jobs.named(east, "tied").creations()).isEqualTo(Map.of("worker-0", 1L));
  }

  @Test
  void aHubThatIsKilledDoublesAndLosesNothingAndItsMembersGoOn() {
    new Queues(hub).create("team", "capability: {nvidia.com/gpu: 12}");
    List<Jobs> jobs = new ArrayList<>();
    for (int index = 0; index < 24; index++) {
      jobs.add(job("job" + index, 1, "nvidia.com/gpu=1", "queue: team"));
    }
    Cluster.await().pollInterval(Duration.ofMillis(10)).until(() -> !copies().isEmpty());
    fleet.hub().kill(Component.EXTENDER);
    try {
      Jobs.named(west, "local").task("worker", 1, "cpu=1").submit().awaitPhase(JobPhase.RUNNING);
      west.client().resources(Job.class).withName("local").delete();
    } finally {
      fleet.hub().start(Component.EXTENDER);
    }

    eventually(() ->
        assertThat(jobs).filteredOn(job -> job.status().phase() == JobPhase.RUNNING).hasSize(12));
    steadily(() -> assertThat(copies()).hasSize(12));
    eventually(() -> {
      copies()
          .forEach(copy ->
              (copy.startsWith("east") ? east : west).finishPods(copy.substring("east/".length())));
      assertThat(jobs).allMatch(job -> job.status().phase() == JobPhase.COMPLETED);
    });
    assertThat(
            Stream.of(east, west)
                .flatMap(member -> member.history().bindings().stream())
                .filter(name -> !name.equals("local")))
        .hasSize(24)
        .doesNotHaveDuplicates();
  }

  @Test
  void aJobThatDoesNotStartInTimeIsSentElsewhereAndOneThatStarvesWaitsInAMember() {
    fleet.east().stop(Component.KUBE_SCHEDULER);
    try {
      Jobs late = job("late", 1, FOUR, "{}");
      hub.awaitEvent("late", "Dispatched", "member east");
      Jobs.named(west, "local").task("worker", 3, FOUR).submit().awaitPhase(JobPhase.RUNNING);
      Jobs starved =
          Jobs.named(hub, "starved")
              .task("worker", 3, FOUR)
              .annotation(HubNames.CLUSTERS, "west")
              .submit();
      awaitReason(starved, "west: ", "east: it is not among");

      hub.awaitEvent("late", "Withdrawn", "did not start in member east within 25s");
      hub.awaitEvent("starved", "Dispatched", "member west, to wait for room there");
      west.client().resources(Job.class).withName("local").delete();
      Stream.of(late, starved).forEach(job -> job.awaitPhase(JobPhase.RUNNING));
      assertThat(copies()).containsExactly("west/late", "west/starved");
    } finally {
      fleet.east().start(Component.KUBE_SCHEDULER);
    }
  }

  @Test
  void aClaimKeepsAJobWithItsDataAndOnThePreferredNode() {
    apply(
        """
        kind: DataSourceClaim
        metadata: {name: corpus}
        spec:
          system: s3
          dataSourceType: bucket
          dataSourceName: corpus
          workload: {apiVersion: batch.volcano.sh/v1alpha1, kind: Job, name: train}
        """);
    var claim = hub.client().resources(DataSourceClaim.class).withName("corpus");
    eventually(() -> assertThat(claim.require().getStatus().conditions()).isNotEmpty());
    Jobs train = job("train", 1, FOUR, "{}");
    awaitReason(train, "DataSourceClaim corpus is not bound");

    apply(
        """
        kind: DataSource
        metadata: {name: corpus, annotations: {merapi.io/preferred-nodes: west/west-2}}
        spec: {system: s3, type: bucket, name: corpus, locality: {clusterNames: [west]}, reclaimPolicy: Delete}
        """);

    assertThat(west.awaitRunning("train", 1)).containsExactly("west-2");
    var source = hub.client().resources(DataSource.class).withName("corpus");
    eventually(() -> assertThat(source.require().getStatus().boundClaims()).isEqualTo(1));
    assertThat(claim.require().getStatus().phase()).isEqualTo(DataSourceClaim.BOUND);
    claim.delete();
    eventually(() -> assertThat(source.get()).isNull());
  }

  @Test
  void badCredentialsAreMarkedAndAClusterProfileRegistersAMember() throws IOException {
    var secrets = fleet.hub().client().secrets().inNamespace(Sandbox.NAMESPACE);
    Secret original = secrets.withName("west").require();
    String kubeconfig =
        new String(
            Base64.getDecoder().decode(original.getData().get("kubeconfig")),
            StandardCharsets.UTF_8);
    Jobs running =
        Jobs.named(hub, "running")
            .task("worker", 1, FOUR)
            .annotation(HubNames.CLUSTERS, "west")
            .submit();
    running.awaitPhase(JobPhase.RUNNING);
    Path trace = fleet.hub().directory().resolve("ran");
    try {
      setKubeconfig(
          kubeconfig.replaceFirst(
              "token: .*", "exec: {command: touch, args: [%s]}".formatted(trace)));
      fleet.awaitState("west", "Invalid: exec is refused");
      setKubeconfig(kubeconfig.replaceFirst("token: .*", "token: expired"));
      fleet.awaitState("west", "Unauthorized");
      awaitReason(running, "member west is Unauthorized");
      job("other", 1, FOUR, "{}").awaitPhase(JobPhase.RUNNING);
      assertThat(trace).doesNotExist();

      registerByProfile(kubeconfig);
      running.await("be seen again", status -> status.state().message() == null);
      assertThat(Fleet.vcctl(fleet.hub(), "member list"))
          .containsPattern("west +Ready +1 +16 +12 +ClusterProfile");
      assertThat(Jobs.named(west, "running").creations()).isEqualTo(Map.of("worker-0", 1L));
    } finally {
      fleet.hub().kubectl("delete", "secret", "west", "-n", Sandbox.NAMESPACE).succeeded();
      fleet.hub().run("join", "west", fleet.west().directory()).succeeded();
    }
  }

  private void registerByProfile(String kubeconfig) throws IOException {
    Function<String, String> field =
        name -> kubeconfig.replaceFirst("(?s).*\\b" + name + ": (\\S+).*", "$1");
    Path profile =
        Files.writeString(
            fleet.hub().directory().resolve("profile.yaml"),
            """
            apiVersion: multicluster.x-k8s.io/v1alpha2
            kind: ClusterProfile
            metadata: {name: west, namespace: %s}
            spec: {clusterManager: {name: test}}
            status:
              accessProviders:
              - {name: secretreader, cluster: {server: "%s", certificate-authority-data: %s}}
            """
                .formatted(
                    Sandbox.NAMESPACE,
                    field.apply("server"),
                    field.apply("certificate-authority-data")));
    fleet.hub().kubectl("create", "-f", profile).succeeded();
    fleet
        .hub()
        .kubectl("apply", "--server-side", "--subresource=status", "-f", profile)
        .succeeded();
    fleet
        .hub()
        .kubectl(
            "patch",
            "secret",
            "west",
            "-n",
            Sandbox.NAMESPACE,
            "-p",
            "{\"metadata\": {\"labels\": null}, \"stringData\": {\"token\": \"%s\"}}"
                .formatted(field.apply("token")))
        .succeeded();
  }

  private static void setKubeconfig(String text) {
    var secret = fleet.hub().client().secrets().inNamespace(Sandbox.NAMESPACE).withName("west");
    MergePatch.of(secret.require())
        .set(
            Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8)),
            "data",
            "kubeconfig")
        .apply(fleet.hub().client());
  }

  private Jobs job(String name, int pods, String resources, String fields) {
    return Jobs.named(hub, name).task("worker", pods, resources).with(fields).submit();
  }

  private static String hyperJob(String name, String field, int pods, String ofItsReplicatedJob) {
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

  private void apply(String yaml) {
    Fleet.apply(hub, yaml);
  }

  private String vcctl(String line) {
    return Fleet.vcctl(fleet.hub(), line + " -n " + hub.namespace());
  }

  private HyperJobStatus hyperJobStatus(String name) {
    return hub.client().resources(HyperJob.class).withName(name).require().getStatus();
  }

  private List<Part> awaitParts(String hyperJob, Part.Stage stage) {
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

  private static void awaitReason(Jobs job, String... words) {
    eventually(() -> assertThat(job.status().state().message()).contains(words));
  }

  /** Those of the hub's, each as MEMBER/NAME. */
  private List<String> copies() {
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

  private List<String> variables(String name) {
    return Stream.of(east, west)
        .flatMap(member -> member.client().pods().list().getItems().stream())
        .flatMap(pod -> pod.getSpec().getContainers().getFirst().getEnv().stream())
        .filter(variable -> variable.getName().equals(name))
        .map(EnvVar::getValue)
        .sorted()
        .toList();
  }
}
