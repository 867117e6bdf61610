package io.merapi.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodRequestsTest {
  private static Map<String, Long> requests(String pod) {
    return PodRequests.of(new KubernetesSerialization().unmarshal(pod, Pod.class));
  }

  @ParameterizedTest
  @CsvSource({"init, 6000", "sidecar init, 7000", "init sidecar, 6000", "sidecar, 2000"})
  void initContainerCountsWithTheSidecarsBeforeIt(String order, long millicores) {
    String initContainers =
        order
            .replace(" ", ",")
            .replace("init", "{name: a, resources: {requests: {cpu: 6}}}")
            .replace(
                "sidecar", "{name: b, restartPolicy: Always, resources: {requests: {cpu: 1}}}");
    assertThat(
            requests(
                """
                spec:
                  initContainers: [%s]
                  containers: [{name: main, resources: {requests: {cpu: 1}}}]
                """
                    .formatted(initContainers)))
        .isEqualTo(Map.of("cpu", millicores));
  }

  @Test
  void requestOfAnInitContainerAloneCounts() {
    assertThat(
            requests(
                """
                spec:
                  initContainers: [{name: init, resources: {requests: {cpu: 1, memory: 0}}}]
                  containers: [{name: main}]
                """))
        .isEqualTo(Map.of("cpu", 1000L));
  }

  @Test
  void podLevelRequestsReplaceTheContainersAndOverheadIsAdded() {
    assertThat(
            requests(
                """
                spec:
                  resources: {requests: {cpu: 4}}
                  overhead: {cpu: 250m}
                  containers:
                  - {name: a, resources: {requests: {cpu: 1, memory: 500m, nvidia.com/gpu: 1}}}
                  - {name: b, resources: {requests: {cpu: 1, memory: 500m, nvidia.com/gpu: 2}}}
                """))
        .isEqualTo(Map.of("cpu", 4250L, "memory", 1L, "nvidia.com/gpu", 3L));
  }

  @ParameterizedTest
  @CsvSource({"1, Deferred, 3000", "8, Deferred, 8000", "8, Infeasible, 3000"})
  void resizeHoldsTheLargerSizeUnlessInfeasible(int wanted, String reason, long millicores) {
    assertThat(
            requests(
                """
                spec:
                  containers: [{name: main, resources: {requests: {cpu: %d}}}]
                status:
                  conditions: [{type: PodResizePending, reason: %s}]
                  containerStatuses:
                  - {name: main, allocatedResources: {cpu: 3}, resources: {requests: {cpu: 2}}}
                """
                    .formatted(wanted, reason)))
        .isEqualTo(Map.of("cpu", millicores));
  }
}
