package io.merapi.translate;

import static io.merapi.translate.Manifests.annotated;
import static io.merapi.translate.Manifests.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.Names;
import io.merapi.engine.spec.Disruption;
import io.merapi.engine.spec.Loan;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DisruptionsTest {
  @Test
  void aPlainPodMayEvictAndBeEvicted() {
    assertThat(disruptionOf(pod(""))).isEqualTo(Disruption.DEFAULT);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          annotations: {volcano.sh/preemptable: 'false'} | ''                | false
          labels: {volcano.sh/preemptable: 'False'}      | ''                | false
          annotations: {volcano.sh/preemptable: 'yes'}   | ''                | false
          annotations: {volcano.sh/cooldown-time: '600'} | ''                | false
          namespace: kube-system                         | ''                | false
          namespace: team | priorityClassName: system-node-critical          | false
          namespace: team | priorityClassName: system-cluster-critical       | false
          namespace: team | priorityClassName: high                          | true
          annotations: {volcano.sh/preemptable: '1'}, labels: {volcano.sh/preemptable: '0'} | '' | true
          """)
  void aPodThatIsMarkedCriticalOrUnreadableIsProtected(
      String metadata, String spec, boolean preemptable) {
    assertThat(disruptionOf(podWith(metadata, spec)).preemptable()).isEqualTo(preemptable);
  }

  @Test
  void theCooldownIsTheLabelsOrElseTheAnnotations() {
    Pod pod = annotated(pod(""), Names.COOLDOWN_TIME, "2m");
    assertThat(disruptionOf(pod).cooldown()).isEqualTo(120_000);
    pod.getMetadata().getLabels().put(Names.COOLDOWN_TIME, "5s");
    assertThat(disruptionOf(pod).cooldown()).isEqualTo(5_000);
  }

  @Test
  void aPodThatNeverPreemptsEvictsNothing() {
    assertThat(disruptionOf(pod("preemptionPolicy: Never")).mayEvictOthers()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"true", "false"})
  void onlyAControllerMakesAPodAgain(boolean isController) {
    Pod pod = podWith("ownerReferences: [{uid: a, controller: %s}]".formatted(isController), "");
    assertThat(disruptionOf(pod).recreated()).isEqualTo(isController);
  }

  @Test
  void loansCountOnceThePodIsBound() {
    Pod pod = annotated(pod(""), Names.BORROWED_FROM, "first, second,");
    annotated(pod, Names.BACKFILLED_BEFORE, "third");
    assertThat(disruptionOf(pod).loans()).isEmpty();
    pod.getSpec().setNodeName("a");
    assertThat(disruptionOf(pod).loans())
        .containsExactlyInAnyOrder(
            new Loan("first", false), new Loan("second", false), new Loan("third", true));
  }

  private static Pod podWith(String metadata, String spec) {
    return Manifests.of(
        Pod.class, "worker", metadata, "spec: {schedulerName: volcano, %s}".formatted(spec));
  }

  private static Disruption disruptionOf(Pod pod) {
    return new World(pod).lastPod().membership().disruption();
  }
}
