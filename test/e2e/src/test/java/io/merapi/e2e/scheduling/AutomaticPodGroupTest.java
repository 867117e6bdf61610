package io.merapi.e2e.scheduling;

import static io.merapi.e2e.fixture.Cluster.await;
import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Workloads.deployment;
import static io.merapi.e2e.fixture.Workloads.job;
import static io.merapi.e2e.fixture.Workloads.pod;
import static io.merapi.e2e.fixture.Workloads.statefulSet;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static io.merapi.sandbox.cluster.ClusterObjects.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.PodGroupStatus.Phase;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.kube.MergePatch;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

@OnSandbox
class AutomaticPodGroupTest {
  private static final Map<String, String> THREE_IN_TEAM =
      Map.of(Names.GROUP_MIN_MEMBER, "3", Names.QUEUE_NAME, "team");

  private final Cluster cluster;

  AutomaticPodGroupTest(Cluster cluster) {
    this.cluster = cluster;
    cluster.create(List.of(node("first", "cpu=2"), queue("team", 1, "")));
  }

  @Test
  void aBarePodGetsAGroupThatGoesWithIt() {
    Pod pod = cluster.create(pod("solo", "cpu=1").build());

    cluster.awaitRunning("solo", 1);
    String group = awaitGroupOf("solo");
    assertThat(group).isEqualTo("podgroup-" + pod.getMetadata().getUid());
    cluster.awaitGroupPhase(group, Phase.RUNNING);

    cluster.deletePods("solo");
    eventually(
        () -> assertThat(cluster.client().resources(PodGroup.class).list().getItems()).isEmpty());
  }

  @Test
  void aDeploymentStartsAsAGangInItsQueue() {
    startsAsAGangOfThree(deployment(3, pod("work", "cpu=1")).build());
  }

  @Test
  void aParallelStatefulSetStartsAsAGangInItsQueue() {
    startsAsAGangOfThree(
        statefulSet(3, pod("work", "cpu=1"))
            .editSpec()
            .withPodManagementPolicy("Parallel")
            .endSpec()
            .build());
  }

  @Test
  void aJobStartsAsAGangInItsQueueAndCompletes() {
    startsAsAGangOfThree(job(3, pod("work", "cpu=1")).build());

    cluster.finishPods("work");

    cluster.awaitGroupPhase(awaitGroupOf("work"), Phase.COMPLETED);
  }

  @Test
  void aJobsGroupHasItsDeadlineAsEstimateAndOutlivesAnEviction() {
    cluster.create(
        job(1, pod("work", "cpu=1")).editSpec().withActiveDeadlineSeconds(900L).endSpec().build());
    cluster.awaitRunning("work", 1);
    PodGroup group = cluster.podGroup(awaitGroupOf("work"));
    assertThat(Metadata.annotations(group)).containsEntry(Names.RUNNING_ESTIMATE, "900s");
    String victim = cluster.pods("work").getFirst().getMetadata().getName();

    assertThat(cluster.client().pods().withName(victim).evict()).isTrue();

    eventually(() ->
        assertThat(cluster.pods("work"))
            .filteredOn(pod -> !pod.getMetadata().getName().equals(victim))
            .singleElement()
            .satisfies(pod -> assertThat(pod.getSpec().getNodeName()).isNotNull()));
    assertThat(cluster.podGroup(awaitGroupOf("work")).getMetadata().getUid())
        .isEqualTo(group.getMetadata().getUid());
  }

  @Test
  void aStatefulSetThatMakesOnePodAtATimeIsToldWhyItCannotStart() {
    cluster.create(node("second", "cpu=2"));
    StatefulSet set = statefulSet(3, pod("work", "cpu=1")).build();
    set.getMetadata().setAnnotations(THREE_IN_TEAM);

    cluster.create(set);

    cluster.awaitEvent("work", "UnreachableMinimum", "podManagementPolicy Parallel");
    cluster.awaitPodsWaiting("work", 1, "podManagementPolicy Parallel");
  }

  @Test
  void aMinimumThatCannotBeReadHoldsThePodsUntilItIsMended() {
    Job job = job(2, pod("work", "cpu=1")).build();
    job.getMetadata().setAnnotations(Map.of(Names.GROUP_MIN_MEMBER, "two"));
    Job created = cluster.create(job);
    cluster.awaitPodsWaiting("work", 2, Names.GROUP_MIN_MEMBER, "two");

    MergePatch.of(created)
        .set("2", "metadata", "annotations", Names.GROUP_MIN_MEMBER)
        .apply(cluster.client());

    cluster.awaitRunning("work", 2);
  }

  private void startsAsAGangOfThree(HasMetadata workload) {
    workload.getMetadata().setAnnotations(THREE_IN_TEAM);
    cluster.create(workload);

    cluster.awaitPodsWaiting("work", 3, "needs 3 cpu");
    PodGroup group = cluster.podGroup(awaitGroupOf("work"));
    assertThat(group.getSpec().minMember()).isEqualTo(3);
    assertThat(group.getSpec().queue()).isEqualTo("team");
    assertThat(cluster.history().bindings()).isEmpty();

    cluster.create(node("second", "cpu=2"));
    cluster.awaitRunning("work", 3);
  }

  /** The group that is written on the workload's pods. */
  private String awaitGroupOf(String workload) {
    return await()
        .until(
            () -> Metadata.annotation(cluster.pods(workload).getFirst(), Names.GROUP_NAME),
            Optional::isPresent)
        .orElseThrow();
  }
}
