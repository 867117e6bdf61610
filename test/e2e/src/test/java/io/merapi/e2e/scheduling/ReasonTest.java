package io.merapi.e2e.scheduling;

import static io.merapi.e2e.fixture.Cluster.await;
import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Cluster.steadily;
import static io.merapi.sandbox.cluster.ClusterObjects.GPU_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static io.merapi.sandbox.cluster.ClusterObjects.queue;
import static io.merapi.sandbox.cluster.ClusterObjects.rack;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodResourceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimBuilder;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimTemplateBuilder;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.PodGroupStatus.Phase;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.scheduling.QueueStatus;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.NeedsDra;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.sandbox.Component;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a user is told about a wait, and how seldom. */
@OnSandbox
class ReasonTest {
  /** Longer than the engine takes to look at a reason again, twice over. */
  private static final Duration IDLE_PERIOD = Duration.ofSeconds(11);

  private static final Pattern WRITES =
      Pattern.compile(
          "apiserver_request_total\\{.*resource=\"(pods|podgroups|queues|hypernodes|events)\""
              + ".*verb=\"(POST|PUT|PATCH|APPLY)\".*");

  private final Cluster cluster;

  ReasonTest(Cluster cluster) {
    this.cluster = cluster;
  }

  @Test
  void theResourceAndTheAmountsAreOnTheGroupAndInDescribeUntilThePodRuns() {
    cluster.create(node("host", GPU_NODE));
    cluster.submit(Gang.named("first").pods(1, "nvidia.com/gpu=5"));
    cluster.awaitRunning("first", 1);

    cluster.submit(Gang.named("second").pods(1, "nvidia.com/gpu=5"));

    String reason = "needs 5 nvidia.com/gpu, but the cluster has 3 free";
    assertThat(cluster.awaitWaiting("second", reason).reason()).isEqualTo("NotEnoughResources");
    cluster.awaitEvent("second", "Unschedulable", reason);
    cluster.awaitEvent("second-0", "FailedScheduling", reason);
    assertThat(describe("second-0"))
        .containsPattern("(?m)^Message: .*" + reason)
        .containsPattern("Warning +FailedScheduling .*" + reason);

    cluster.deletePods("first");
    cluster.awaitRunning("second", 1);
    assertThat(describe("second-0")).doesNotContainPattern("(?m)^Message:");
  }

  @Test
  void extraPodsAreToldTheLimitThatHoldsThem() {
    cluster.create(List.of(node("host", "cpu=96"), queue("team", 1, "cpu=7")));

    cluster.submit(Gang.named("sweep").queue("team").pods(96, "cpu=1").minMember(1));

    cluster.awaitRunning("sweep", 7);
    cluster.awaitPodsWaiting(
        "sweep", 89, "extra pod", "queue team has a capability of 7 with 7 in use");
    cluster.awaitGroupPhase("sweep", Phase.RUNNING);
  }

  @Test
  @NeedsDra
  void aMissingResourceClaimOrTemplateIsNamedAndNoRoomIsHeldForIt() {
    cluster.create(node("host", GPU_NODE));
    cluster.submit(
        Gang.named("train")
            .pods(
                1,
                "cpu=1",
                pod ->
                    pod.editSpec()
                        .addToResourceClaims(new PodResourceClaim("gpu", "cards", null))
                        .endSpec())
            .pods(
                1,
                "cpu=1",
                pod ->
                    pod.editSpec()
                        .addToResourceClaims(new PodResourceClaim("gpu", null, "pattern"))
                        .endSpec()));
    cluster.awaitWaiting("train", "ResourceClaim cards, which does not exist");

    cluster.create(
        new ResourceClaimBuilder()
            .withNewMetadata()
            .withName("cards")
            .endMetadata()
            .withNewSpec()
            .endSpec()
            .build());
    cluster.awaitWaiting("train", "ResourceClaimTemplate pattern");
    assertThat(cluster.history().states(Pod.class))
        .allMatch(pod -> pod.getStatus().getNominatedNodeName() == null);

    cluster.create(
        new ResourceClaimTemplateBuilder()
            .withNewMetadata()
            .withName("pattern")
            .endMetadata()
            .withNewSpec()
            .withNewSpec()
            .endSpec()
            .endSpec()
            .build());
    cluster.awaitRunning("train", 2);
  }

  @Test
  void waitingGangsCauseNoLogsAndNoWritesEvenAcrossARestart() {
    submitGangsThatWaitForDifferentReasons();
    // What is left of earlier tests must not be counted.
    eventually(() ->
        assertThat(cluster.client().namespaces().list().getItems())
            .noneMatch(HasMetadata::isMarkedForDeletion));
    List<String> writes = writes();
    List<String> logged = logged();

    await().pollDelay(IDLE_PERIOD).until(() -> true);

    assertThat(writes()).isEqualTo(writes);
    assertThat(logged()).isEqualTo(logged);

    List<Pod> pods = cluster.history().states(Pod.class);
    List<PodGroup> groups = cluster.history().states(PodGroup.class);
    List<Event> events = cluster.events("large");
    cluster.sandbox().kill(Component.EXTENDER);
    cluster.sandbox().start(Component.EXTENDER);
    eventually(
        () -> assertThat(cluster.sandbox().metric("volcano_unschedule_job_count")).hasValue(3.0));
    steadily(() -> {
      assertThat(cluster.history().states(Pod.class)).isEqualTo(pods);
      assertThat(cluster.history().states(PodGroup.class)).isEqualTo(groups);
      assertThat(cluster.events("large")).isEqualTo(events);
    });
  }

  private void submitGangsThatWaitForDifferentReasons() {
    cluster.create(rack("rack", 2, GPU_NODE));
    Stream.of("rack-0", "rack-1").forEach(node -> cluster.awaitEvent(node, "RegisteredNode", node));
    cluster.create(queue("team", 1, "cpu=1"));
    cluster.submit(Gang.named("running").pods(2, "nvidia.com/gpu=4").withinTier(1));
    cluster.awaitRunning("running", 2);
    cluster.submit(Gang.named("large").pods(2, "nvidia.com/gpu=8"));
    cluster.submit(Gang.named("limited").pods(2, "cpu=1").queue("team"));
    cluster.submit(Gang.named("incomplete").pods(2, "cpu=1").minMember(3));
    Map.of("large", "8 free", "limited", "queue team", "incomplete", "2 of the 3")
        .forEach((gang, reason) -> {
          cluster.awaitEvent(gang, "Unschedulable", reason);
          cluster.awaitEvent(gang + "-0", "FailedScheduling", reason);
          cluster.awaitEvent(gang + "-1", "FailedScheduling", reason);
        });
    cluster.awaitEvent("running", "Scheduled", "placed");
    Stream.of("running-0", "running-1")
        .forEach(pod -> cluster.awaitEvent(pod, "Scheduled", "rack-"));
    eventually(() -> assertThat(cluster.podGroup("running").getStatus().running()).isEqualTo(2));
    // A queue's status is paced, and so follows its groups' by up to a second.
    eventually(() -> {
      assertThat(statusOf("default").running()).isEqualTo(1);
      assertThat(statusOf("default").inqueue()).isEqualTo(2);
      assertThat(statusOf("team").inqueue()).isEqualTo(1);
      Stream.of("default", "root")
          .forEach(queue ->
              assertThat(statusOf(queue).allocated()).containsEntry("nvidia.com/gpu", "8"));
    });
  }

  private QueueStatus statusOf(String queue) {
    return cluster.client().resources(Queue.class).withName(queue).get().getStatus();
  }

  /** The API server's own counts, which include writes that failed or changed nothing. */
  private List<String> writes() {
    List<String> counts =
        cluster.client().raw("/metrics").lines().filter(WRITES.asMatchPredicate()).toList();
    assertThat(counts).isNotEmpty();
    return counts;
  }

  /** Less what Vert.x says of threads that a busy machine has held up. */
  private List<String> logged() {
    return cluster
        .sandbox()
        .log(Component.EXTENDER)
        .lines()
        .filter(line -> !line.contains("BlockedThreadChecker"))
        .toList();
  }

  private String describe(String pod) {
    return cluster.sandbox().kubectl("describe", "pod", pod, "-n", cluster.namespace()).succeeded();
  }
}
