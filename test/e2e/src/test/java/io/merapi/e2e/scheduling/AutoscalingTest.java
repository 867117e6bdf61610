package io.merapi.e2e.scheduling;

import static io.merapi.e2e.fixture.Autoscaler.NODE;
import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Cluster.steadily;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static io.merapi.sandbox.cluster.ClusterObjects.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.Metadata;
import io.merapi.api.scheduling.PodGroupStatus;
import io.merapi.e2e.fixture.Autoscaler;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.e2e.fixture.Sandbox;
import io.merapi.e2e.fixture.WebhookOutage;
import io.merapi.kube.MergePatch;
import io.merapi.sandbox.Component;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

@OnSandbox
class AutoscalingTest {
  private static final String CONFIG_MAP = "volcano-scheduler-configmap";
  private static final String KEY = "volcano-scheduler.conf";
  private static final String DELAY = "cluster-autoscaler.kubernetes.io/pod-scale-up-delay";

  private final Cluster cluster;
  private final Autoscaler autoscaler;
  private final ConfigMap original;

  AutoscalingTest(Cluster cluster) {
    this.cluster = cluster;
    autoscaler = new Autoscaler(cluster);
    original =
        cluster.client().configMaps().inNamespace(Sandbox.NAMESPACE).withName(CONFIG_MAP).require();
    cluster.create(node("old", NODE));
  }

  @AfterEach
  void restore() {
    configure("");
  }

  @Test
  void aGangThatLacksOneNodeGetsExactlyOneAndIsShownOnlyWhileAutoscalingIsOn() {
    cluster.submit(Gang.named("train").pods(2, NODE));
    cluster.submit(Gang.named("incomplete").pods(2, NODE).minMember(3));
    cluster.awaitPodsWaiting("train", 2, "cpu");
    assertThat(autoscaler.unschedulablePods()).isEmpty();

    configure("autoscaling: {mode: condition}");
    awaitShown("train-0", "train-1");
    configure("");
    awaitShown();
    configure("autoscaling: {mode: condition}");
    awaitShown("train-0", "train-1");

    assertThat(autoscaler.grow()).isOne();
    cluster.awaitRunning("train", 2);
    assertThat(autoscaler.grow()).isZero();
  }

  @Test
  void aJobLargerThanTheClusterIsAdmittedAndStaysShownAcrossARestart() {
    configure("autoscaling: {mode: condition}");
    Gang job = Gang.named("job").pods(4, NODE).minResources("cpu=32");
    cluster.create(job.podGroup());
    cluster.awaitGroupPhase("job", PodGroupStatus.Phase.INQUEUE);
    cluster.create(job.members());
    cluster.awaitPodsWaiting("job", 4, "cpu");
    awaitShown("job-0", "job-1", "job-2", "job-3");

    cluster.sandbox().kill(Component.EXTENDER);
    int earlierStates = cluster.history().states(Pod.class).size();
    cluster.sandbox().start(Component.EXTENDER);
    steadily(() ->
        assertThat(cluster.history().states(Pod.class).stream().skip(earlierStates))
            .allMatch(Autoscaler::isUnschedulable));

    assertThat(autoscaler.grow()).isEqualTo(3);
    cluster.awaitRunning("job", 4);
  }

  @Test
  void executorsBeyondTheQueuesLimitAreNeverShown() {
    configure("autoscaling: {mode: condition}");
    cluster.create(queue("limited", 1, "cpu=9"));
    Gang spark = spark();
    cluster.create(spark.podGroup());
    // One by one, so that no other executor is ever the first.
    spark.members().forEach(cluster::create);
    cluster.awaitRunning("spark", 1);
    awaitShown("spark-1");

    assertThat(autoscaler.grow()).isOne();
    cluster.awaitRunning("spark", 2);
    cluster.awaitPodsWaiting("spark", 4, "capability");
    assertThat(cluster.history().states(Pod.class))
        .filteredOn(Autoscaler::isUnschedulable)
        .map(pod -> pod.getMetadata().getName())
        .isSubsetOf("spark-0", "spark-1");
  }

  @Test
  void podsThatMissedTheirGateAreHiddenUntilTheirQueueAllowsThem() throws IOException {
    configure("autoscaling: {mode: condition}");
    var limited = cluster.create(queue("limited", 1, "cpu=1"));
    try (var _ = new WebhookOutage(cluster)) {
      cluster.submit(Gang.named("large").pods(1, "cpu=9").queue("limited"));
      cluster.submit(Gang.named("small").pods(1, "cpu=2").queue("limited"));
    }
    eventually(() -> {
      assertThat(Metadata.annotations(cluster.pod("large-0"))).containsKey(DELAY);
      assertThat(Metadata.annotations(cluster.pod("small-0"))).containsKey(DELAY);
      assertThat(Autoscaler.isUnschedulable(cluster.pod("large-0"))).isFalse();
    });

    MergePatch.of(limited).set("11", "spec", "capability", "cpu").apply(cluster.client());
    cluster.awaitRunning("small", 1);
    awaitShown("large-0");
    eventually(() ->
        assertThat(cluster.client().pods().list().getItems())
            .noneMatch(pod -> Metadata.annotations(pod).containsKey(DELAY)));
  }

  @Test
  void aRequestIsMadeOnceItsApiExistsAndAgainAfterAFailure() {
    configure("autoscaling: {mode: provisioning-request}");
    cluster.submit(Gang.named("train").pods(3, NODE).minMember(2));
    cluster.awaitEvent("train", "ProvisioningUnavailable", "does not serve");
    awaitShown("train-0", "train-1", "train-2");

    autoscaler.installRequestApi();
    GenericKubernetesResource first = awaitRequest("0");
    assertThat(first.getMetadata().getOwnerReferences())
        .map(OwnerReference::getUid)
        .containsExactly(cluster.podGroup("train").getMetadata().getUid());
    awaitShown();

    autoscaler.answer(first, "Failed", "sold out", Instant.now().minus(Duration.ofMinutes(1)));
    cluster.awaitEvent("train", "ProvisioningFailed", "sold out");
    assertThat(autoscaler.provision(awaitRequest("1"))).isOne();
    cluster.awaitRunning("train", 2);

    assertThat(autoscaler.provision(awaitRequest("0"))).isOne();
    cluster.awaitRunning("train", 3);
    eventually(() -> {
      assertThat(autoscaler.requests()).isEmpty();
      assertThat(cluster.client().v1().podTemplates().list().getItems()).isEmpty();
    });
  }

  private static Gang spark() {
    return Gang.named("spark")
        .task("driver", 1, 1, "cpu=1")
        .task("executor", 0, 5, NODE)
        .minMember(1)
        .queue("limited");
  }

  private GenericKubernetesResource awaitRequest(String earlierTries) {
    return Cluster.await()
        .alias("one request, after %s earlier tries".formatted(earlierTries))
        .until(
            autoscaler::requests,
            all ->
                all.size() == 1
                    && earlierTries.equals(
                        Metadata.annotations(all.getFirst()).get("merapi.io/earlier-tries")))
        .getFirst();
  }

  private void awaitShown(String... pods) {
    eventually(() ->
        assertThat(autoscaler.unschedulablePods())
            .map(pod -> pod.getMetadata().getName())
            .containsExactlyInAnyOrder(pods));
  }

  private void configure(String addition) {
    MergePatch.of(original)
        .set(original.getData().get(KEY) + "\n" + addition, "data", KEY)
        .apply(cluster.sandbox().client());
  }
}
