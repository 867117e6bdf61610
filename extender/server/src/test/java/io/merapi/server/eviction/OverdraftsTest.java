package io.merapi.server.eviction;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OverdraftsTest {
  @ParameterizedTest
  @CsvSource({
    "web,  Running, True,  2, IfHealthyBudget, second",
    "else, Running, True,  2, IfHealthyBudget,",
    "web,  Pending, False, 0, IfHealthyBudget,",
    "web,  Running, False, 2, IfHealthyBudget,",
    "web,  Running, False, 0, IfHealthyBudget, second",
    "web,  Running, False, 0, AlwaysAllow,"
  })
  void aBudgetOfOneRefusesASecondPodOnlyIfThatIsChargedToIt(
      String app, String phase, String ready, int desired, String policy, String refused) {
    PodDisruptionBudget budget =
        read(
            PodDisruptionBudget.class,
            """
            metadata: {namespace: team, name: web}
            spec: {selector: {matchLabels: {app: web}}, unhealthyPodEvictionPolicy: %s}
            status: {disruptionsAllowed: 1, currentHealthy: 3, desiredHealthy: %d}
            """
                .formatted(policy, desired));
    List<Pod> pods =
        List.of(pod("first", "web", "Running", "True"), pod("second", app, phase, ready));

    assertThat(Overdrafts.find(budget, pods).map(refusal -> refusal.pod().name()).orElse(null))
        .isEqualTo(refused);
  }

  private static Pod pod(String name, String app, String phase, String ready) {
    return read(
        Pod.class,
        """
        metadata: {namespace: team, name: %s, uid: a, labels: {app: %s}}
        status: {phase: %s, conditions: [{type: Ready, status: "%s"}]}
        """
            .formatted(name, app, phase, ready));
  }

  private static <T> T read(Class<T> kind, String yaml) {
    return new KubernetesSerialization().unmarshal(yaml, kind);
  }
}
