package io.merapi.translate;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.batch.Job;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.PodSpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RestartsTest {
  private static final String OF_THE_JOB =
      "namespace: team, ownerReferences: [{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, name: job, uid: uid-job, controller: true}]";

  private final World world =
      new World(Manifests.node("plain", ""), Manifests.node("fast", "pool: fast"));

  @Test
  void aSuccessorHasTheRulesThatABoundPodIsDescribedWithout() {
    PodSpec next =
        world.translator.successorOf(
            owned("apps/v1", "ReplicaSet", "", "nodeSelector: {pool: fast}"));

    assertThat(next.needsNode()).isTrue();
    assertThat(world.all(Event.PutNode.class))
        .filteredOn(put -> next.shape().nodeRule().objection(put.node()) == null)
        .extracting(put -> put.node().name())
        .containsExactly("fast");
  }

  @Test
  void aPodWithClaimsHasNone() {
    assertThat(
            world.translator.successorOf(
                owned(
                    "apps/v1",
                    "ReplicaSet",
                    "",
                    "resourceClaims: [{name: gpu, resourceClaimName: gpu}]")))
        .isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "PodEvicted, RestartJob, true",
    "TaskCompleted, CompleteJob, true",
    "PodEvicted, AbortJob, false",
    "'\"*\"', TerminateJob, false"
  })
  void aPodOfAJobThatItsEvictionWouldEndHasNone(String event, String action, boolean hasOne) {
    world.put(
        Manifests.of(
            Job.class,
            "job",
            "namespace: team",
            "spec: {policies: [{event: %s, action: %s}]}".formatted(event, action)));
    Pod pod =
        Manifests.of(
            Pod.class, "pod", OF_THE_JOB, "spec: {schedulerName: volcano, nodeName: fast}");

    assertThat(world.translator.successorOf(pod) != null).isEqualTo(hasOne);
  }

  @ParameterizedTest
  @CsvSource({
    "apps/v1, StatefulSet, '', true",
    "apps/v1, StatefulSet, 'merapi.io/restartable: \"false\"', false",
    "batch/v1, Job, '', false",
    "batch/v1, Job, 'merapi.io/restartable: \"true\"', true"
  })
  void anOwnerThatMayGiveUpMustSayThatItWillNot(
      String apiVersion, String kind, String annotations, boolean hasOne) {
    assertThat(world.translator.successorOf(owned(apiVersion, kind, annotations, "")) != null)
        .isEqualTo(hasOne);
  }

  private static Pod owned(String apiVersion, String kind, String annotations, String spec) {
    return Manifests.of(
        Pod.class,
        "pod",
        "namespace: team, annotations: {%s}, ownerReferences: [{apiVersion: %s, kind: %s, name: owner, uid: owner, controller: true}]"
            .formatted(annotations, apiVersion, kind),
        "spec: {schedulerName: volcano, nodeName: fast, %s}".formatted(spec));
  }
}
