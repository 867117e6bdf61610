package io.merapi.e2e.scheduling;

import static io.merapi.e2e.fixture.Cluster.await;
import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Workloads.deployment;
import static io.merapi.e2e.fixture.Workloads.pod;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static io.merapi.sandbox.cluster.ClusterObjects.queue;
import static io.merapi.sandbox.cluster.ClusterObjects.rack;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.PodGroupNames;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.PodGroupStatus.Phase;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.kube.MergePatch;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The automatic PodGroups of a Deployment that changes. */
@OnSandbox
class RolloutTest {
  private static final String VERSION = "version";

  private final Cluster cluster;

  RolloutTest(Cluster cluster) {
    this.cluster = cluster;
    cluster.create(node("host", "cpu=8"));
  }

  @Test
  void theGroupsOfEmptiedReplicaSetsHoldNoQuota() {
    cluster.create(queue("team", 1, "cpu=4"));
    Deployment web = start(1, Map.of(Names.QUEUE_NAME, "team"));

    for (int version = 1; version <= 5; version++) {
      rollOut(web, "v" + version, 1);
    }

    eventually(
        () -> assertThat(cluster.client().resources(PodGroup.class).list().getItems()).hasSize(1));
  }

  @Test
  void aDeploymentScaledToZeroAndStraightBackRunsAgain() {
    Deployment web = start(1, Map.of());

    for (int round = 0; round < 5; round++) {
      Pod old = cluster.pods("web").getFirst();
      scale(web, 0);
      await()
          .pollInterval(Duration.ofMillis(5))
          .until(() -> cluster.client().resource(old).get() == null);
      scale(web, 1);
      cluster.awaitRunning("web", 1);
    }

    String group = PodGroupNames.of(cluster.pods("web").getFirst());
    eventually(() ->
        assertThat(cluster.client().resources(PodGroup.class).withName(group).get()).isNotNull());
    cluster.awaitGroupPhase(group, Phase.RUNNING);
  }

  @Test
  void aGangOfTwoIsUpdatedOnePodAtATime() {
    Deployment web = start(2, Map.of(Names.GROUP_MIN_MEMBER, "2"));

    rollOut(web, "v1", 2);
  }

  @Test
  void aGangBoundToARackIsUpdatedWholeOrToldWhyNot() {
    cluster.create(rack("first", 2, "cpu=1"));
    Deployment web =
        start(2, Map.of(Names.GROUP_MIN_MEMBER, "2", Names.TOPOLOGY_HIGHEST_TIER, "1"));
    cluster.create(rack("tight", 1, "cpu=1"));
    cluster.create(rack("roomy", 2, "cpu=1"));

    MergePatch.of(web)
        .set("v1", "spec", "template", "metadata", "labels", VERSION)
        .apply(cluster.client());
    cluster.awaitEvent("web", "UnreachableMinimum", "hard network topology", "maxSurge");
    assertThat(cluster.nodesOf("web")).containsExactlyInAnyOrder("first-0", "first-1");

    MergePatch.of(web)
        .set("100%", "spec", "strategy", "rollingUpdate", "maxSurge")
        .apply(cluster.client());
    eventually(
        () -> assertThat(cluster.nodesOf("web")).containsExactlyInAnyOrder("roomy-0", "roomy-1"));
  }

  private Deployment start(int replicas, Map<String, String> annotations) {
    Deployment web =
        cluster.create(
            deployment(replicas, pod("web", "cpu=1"))
                .editMetadata()
                .withAnnotations(annotations)
                .endMetadata()
                .build());
    cluster.awaitRunning("web", replicas);
    return web;
  }

  private void rollOut(Deployment deployment, String version, int replicas) {
    MergePatch.of(deployment)
        .set(version, "spec", "template", "metadata", "labels", VERSION)
        .apply(cluster.client());
    eventually(() ->
        assertThat(cluster.pods("web"))
            .extracting(pod -> Metadata.labels(pod).get(VERSION), pod -> pod.getStatus().getPhase())
            .hasSize(replicas)
            .containsOnly(tuple(version, "Running")));
  }

  private void scale(Deployment deployment, int replicas) {
    MergePatch.of(deployment).set(replicas, "spec", "replicas").apply(cluster.client());
  }
}
