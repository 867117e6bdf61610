package io.merapi.e2e.sandbox;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Cluster.steadily;
import static io.merapi.sandbox.cluster.Amounts.quantities;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static io.merapi.sandbox.simulator.Simulator.DURATION;
import static io.merapi.sandbox.simulator.Simulator.EXIT_CODE;
import static io.merapi.sandbox.simulator.Simulator.FAKE;
import static io.merapi.sandbox.simulator.Simulator.NODE_ANNOTATION;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.readiness.Readiness;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.e2e.fixture.Workloads;
import io.merapi.kube.MergePatch;
import io.merapi.sandbox.Component;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@OnSandbox
@Tag("rig")
class SimulatorTest {
  private final Cluster cluster;

  SimulatorTest(Cluster cluster) {
    this.cluster = cluster;
    cluster.create(node("host", "cpu=64"));
  }

  @Test
  void aNodeBecomesReadyWithTheResourcesGivenInEitherList() {
    cluster.create(node("by-capacity", "cpu=8,rdma/hca=2,pods=7"));
    cluster.create(
        new NodeBuilder(node("by-allocatable", ""))
            .editStatus()
            .withAllocatable(quantities("cpu=4"))
            .endStatus()
            .build());
    cluster.create(
        new NodeBuilder(node("by-both", "cpu=8"))
            .editStatus()
            .withAllocatable(quantities("cpu=7"))
            .endStatus()
            .build());

    awaitReady("by-capacity", "cpu=8,rdma/hca=2,pods=7", "cpu=8,rdma/hca=2,pods=7");
    awaitReady("by-allocatable", "cpu=4,pods=110", "cpu=4,pods=110");
    awaitReady("by-both", "cpu=8,pods=110", "cpu=7,pods=110");
  }

  @Test
  void aNodeThatIsMarkedNotReadyRecoversAndLosesItsTaint() {
    cluster.create(
        new NodeBuilder(node("sick", "cpu=1"))
            .withNewSpec()
            .addNewTaint("NoSchedule", "node.kubernetes.io/not-ready", null, null)
            .endSpec()
            .build());
    Node ready = awaitReady("sick", "cpu=1,pods=110", "cpu=1,pods=110");

    MergePatch.of(ready)
        .set(List.of(Map.of("type", "Ready", "status", "False")), "status", "conditions")
        .applyToStatus(cluster.client());

    awaitReady("sick", "cpu=1,pods=110", "cpu=1,pods=110");
  }

  @Test
  void aNodeAndItsPodsAreLeftAloneUntilItIsAnnotated() {
    Node real =
        cluster.create(new NodeBuilder().withNewMetadata().withName("real").endMetadata().build());
    Pod pod =
        cluster.create(bound("guest", Map.of()).editSpec().withNodeName("real").endSpec().build());
    steadily(() -> {
      assertThat(cluster.pod("guest").getStatus()).isEqualTo(pod.getStatus());
      assertThat(cluster.client().resource(real).get().getStatus()).isEqualTo(real.getStatus());
    });

    MergePatch.of(real)
        .set(FAKE, "metadata", "annotations", NODE_ANNOTATION)
        .apply(cluster.client());

    cluster.awaitPhase("guest", "Running");
  }

  @Test
  void aBoundPodRunsWithItsInitContainersDoneAndGoesWhenDeleted() {
    cluster.create(
        bound("web", Map.of())
            .editSpec()
            .withTerminationGracePeriodSeconds(3600L)
            .addNewInitContainer()
            .withName("setup")
            .withImage("none")
            .endInitContainer()
            .addNewInitContainer()
            .withName("sidecar")
            .withImage("none")
            .withRestartPolicy("Always")
            .endInitContainer()
            .endSpec()
            .build());
    cluster.awaitPhase("web", "Running");

    Pod pod = cluster.pod("web");
    assertThat(Readiness.isPodReady(pod)).isTrue();
    assertThat(pod.getStatus().getInitContainerStatuses())
        .satisfiesExactly(
            setup -> assertThat(setup.getState().getTerminated().getExitCode()).isZero(),
            sidecar -> assertThat(sidecar.getState().getRunning()).isNotNull());

    cluster.client().resource(pod).delete();
    eventually(() -> assertThat(cluster.client().resource(pod).get()).isNull());
  }

  @Test
  void aPodEndsAfterItsDurationWithItsExitCode() {
    cluster.create(bound("good", Map.of(DURATION, "1s1000ms")).build());
    cluster.create(bound("bad", Map.of(DURATION, "0", EXIT_CODE, "42")).build());
    cluster.create(bound("long", Map.of(DURATION, "1h")).build());

    cluster.awaitPhase("good", "Succeeded");
    cluster.awaitPhase("bad", "Failed");
    cluster.awaitPhase("long", "Running");
    ContainerStateTerminated good = ending("good");
    assertThat(Instant.parse(good.getFinishedAt()))
        .isAfterOrEqualTo(Instant.parse(good.getStartedAt()).plus(Duration.ofSeconds(2)));
    assertThat(ending("bad").getExitCode()).isEqualTo(42);
  }

  @Test
  void aMalformedAnnotationIsReportedOnceAndMayBeMended() {
    Pod pod = cluster.create(bound("typo", Map.of(DURATION, "soon")).build());
    cluster.create(bound("range", Map.of(DURATION, "0", EXIT_CODE, "256")).build());
    eventually(
        () -> assertThat(messages("range")).singleElement().asString().contains(EXIT_CODE, "256"));
    eventually(
        () -> assertThat(messages("typo")).singleElement().asString().contains(DURATION, "soon"));

    MergePatch.of(pod).set("yes", "metadata", "labels", "touched").apply(cluster.client());
    steadily(() -> assertThat(messages("typo")).hasSize(1));

    MergePatch.of(pod).set("1ms", "metadata", "annotations", DURATION).apply(cluster.client());
    cluster.awaitPhase("typo", "Succeeded");
  }

  @Test
  void aPhaseThatSomeoneElseSetIsLeftAlone() {
    Map<String, String> phases = Map.of("failed", "Failed", "pending", "Pending");
    phases.forEach((name, phase) -> {
      Pod pod = cluster.create(bound(name, Map.of()).build());
      cluster.awaitPhase(name, "Running");
      MergePatch.of(pod).set(phase, "status", "phase").applyToStatus(cluster.client());
      MergePatch.of(pod).set("0", "metadata", "annotations", DURATION).apply(cluster.client());
    });

    steadily(() ->
        phases.forEach((name, phase) ->
            assertThat(cluster.pod(name).getStatus().getPhase()).isEqualTo(phase)));
  }

  @Test
  void aRestartedSimulatorEndsThePodsThatItHadStarted() {
    Pod pod = cluster.create(bound("old", Map.of()).build());
    cluster.awaitPhase("old", "Running");
    cluster.sandbox().kill(Component.SIMULATOR);
    MergePatch.of(pod).set("1ms", "metadata", "annotations", DURATION).apply(cluster.client());

    cluster.sandbox().start(Component.SIMULATOR);

    cluster.awaitPhase("old", "Succeeded");
  }

  @Test
  void ordinaryDeploymentsStatefulSetsAndJobsProgress() {
    var deployment = cluster.create(Workloads.deployment(3, ordinary("web", Map.of())).build());
    var set = cluster.create(Workloads.statefulSet(3, ordinary("db", Map.of())).build());
    var job = cluster.create(Workloads.job(3, ordinary("sum", Map.of(DURATION, "100ms"))).build());

    var client = cluster.client();
    eventually(() -> {
      assertThat(client.resource(deployment).get().getStatus().getAvailableReplicas()).isEqualTo(3);
      assertThat(client.resource(set).get().getStatus().getReadyReplicas()).isEqualTo(3);
      assertThat(client.resource(job).get().getStatus().getCompletionTime()).isNotNull();
    });
  }

  @Test
  void aJobThatWaitsForItsDeletedPodToEndGetsItsReplacement() {
    cluster.create(
        Workloads.job(1, ordinary("train", Map.of()))
            .editSpec()
            .withPodReplacementPolicy("Failed")
            .endSpec()
            .build());
    cluster.awaitRunning("train", 1);
    Pod first = cluster.pods("train").getFirst();

    cluster.client().resource(first).delete();

    eventually(() -> assertThat(cluster.client().resource(first).get()).isNull());
    assertThat(cluster.awaitRunning("train", 1)).containsExactly("host");
  }

  private static PodBuilder ordinary(String name, Map<String, String> annotations) {
    return Workloads.pod(name, "")
        .editMetadata()
        .addToAnnotations(annotations)
        .endMetadata()
        .editSpec()
        .withSchedulerName("default-scheduler")
        .endSpec();
  }

  private static PodBuilder bound(String name, Map<String, String> annotations) {
    return ordinary(name, annotations).editSpec().withNodeName("host").endSpec();
  }

  private Node awaitReady(String name, String capacity, String allocatable) {
    var resource = cluster.client().nodes().withName(name);
    eventually(() -> {
      Node node = resource.get();
      assertThat(Readiness.isNodeReady(node)).isTrue();
      assertThat(node.getSpec().getTaints()).isEmpty();
      assertThat(node.getStatus().getCapacity()).isEqualTo(quantities(capacity));
      assertThat(node.getStatus().getAllocatable()).isEqualTo(quantities(allocatable));
    });
    return resource.get();
  }

  private ContainerStateTerminated ending(String pod) {
    return cluster
        .pod(pod)
        .getStatus()
        .getContainerStatuses()
        .getFirst()
        .getState()
        .getTerminated();
  }

  private List<String> messages(String pod) {
    return cluster.events(pod).stream().map(Event::getMessage).toList();
  }
}
