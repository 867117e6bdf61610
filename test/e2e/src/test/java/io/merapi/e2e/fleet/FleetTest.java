package io.merapi.e2e.fleet;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Cluster.steadily;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.Secret;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobAction;
import io.merapi.api.batch.JobPhase;
import io.merapi.api.data.DataSource;
import io.merapi.api.data.DataSourceClaim;
import io.merapi.api.hub.HubNames;
import io.merapi.api.hub.Part;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.training.HyperJob;
import io.merapi.api.training.HyperJobStatus;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Http;
import io.merapi.e2e.fixture.Jobs;
import io.merapi.e2e.fixture.Queues;
import io.merapi.e2e.fixture.Sandbox;
import io.merapi.e2e.fixture.ShippedQueries.Exporter;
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
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class FleetTest extends FleetFixture {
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
    assertThat(huge.status().minAvailable()).isEqualTo(3);
    Exporter.HUB.assertServedIn(
        Http.get(fleet.hub().endpoint("METRICS").resolve("/metrics")).body());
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
  @Tag("rig")
  void whenNoMemberAnswersTheFirstToReturnIsNotGivenTheJobsOfTheOthers() {
    Jobs train = job("train", 1, FOUR, "{}");
    assertThat(train.awaitPhase(JobPhase.RUNNING).controlledResources())
        .containsEntry(HubNames.MEMBER, "east");

    Stream.of(fleet.east(), fleet.west())
        .forEach(each -> each.signal(Component.KUBE_APISERVER, "STOP"));
    try {
      Stream.of("east", "west").forEach(name -> fleet.awaitState(name, "Lost"));
      fleet.west().signal(Component.KUBE_APISERVER, "CONT");
      fleet.awaitState("west", "Ready");
    } finally {
      Stream.of(fleet.east(), fleet.west())
          .forEach(each -> each.signal(Component.KUBE_APISERVER, "CONT"));
    }

    fleet.awaitState("east", "Ready");
    steadily(() -> assertThat(copies()).containsExactly("east/train"));
  }

  @Test
  @Tag("rig")
  void aSecretThatLeadsToTheWrongClusterDoublesNothing() {
    Jobs train = job("train", 1, FOUR, "{}");
    train.awaitPhase(JobPhase.RUNNING);
    try {
      register("east", fleet.west());
      fleet.awaitState("east", "Invalid: it is the same cluster as member west");
      unregister("west");
      awaitReason(train, "member east lacks train");
    } finally {
      register("east", fleet.east());
      register("west", fleet.west());
    }

    train.await("be seen again", status -> status.state().message() == null);
    assertThat(copies()).containsExactly("east/train");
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
  @Tag("rig")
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
      register("west", fleet.west());
    }
  }

  private static void register(String name, Sandbox member) {
    unregister(name);
    fleet.hub().run("join", name, member.directory()).succeeded();
  }

  private static void unregister(String name) {
    fleet.hub().client().secrets().inNamespace(Sandbox.NAMESPACE).withName(name).delete();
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
}
