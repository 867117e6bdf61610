package io.merapi.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.merapi.api.Names;
import io.merapi.server.PodSignals.Signal;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodSignalsTest {
  private static final String DELAY = "cluster-autoscaler.kubernetes.io/pod-scale-up-delay";

  @ParameterizedTest
  @CsvSource({
    "SchedulingGated, SHOWN, Unschedulable",
    "SchedulingGated, HIDDEN,",
    "SchedulingGated, NONE,",
    "Unschedulable, SHOWN,",
    "Unschedulable, HIDDEN, SchedulingGated",
    "Unschedulable, NONE, SchedulingGated"
  })
  void aGatedPodIsUnschedulableOnlyWhileItIsShown(String reason, Signal signal, String next) {
    Pod pod = gated(waiting(reason, "merapi: no room"));
    assertThat(nextReason(pod, signal)).isEqualTo(Optional.ofNullable(next));
    assertThat(PodSignals.needsDelay(pod, signal)).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "Unschedulable, 0/2 nodes are available: 2 Insufficient cpu, HIDDEN, HeldByMerapi, true",
    "HeldByMerapi, 0/2 nodes are available: 2 Insufficient cpu, HIDDEN, , true",
    "HeldByMerapi, 0/2 nodes are available: 2 Insufficient cpu, SHOWN, Unschedulable, false",
    "HeldByMerapi, 0/2 nodes are available: 2 Insufficient cpu, NONE, Unschedulable, false",
    "Unschedulable, 0/2 nodes are available: 2 Insufficient cpu, NONE, , false",
    "Unschedulable, 0/2 nodes are available: 2 merapi: waiting, HIDDEN, , true",
    "Unschedulable, no nodes available to schedule pods, HIDDEN, , true",
    "SchedulerError, timeout, HIDDEN, , false"
  })
  void anUngatedPodIsHiddenWithoutAFightWithKubeScheduler(
      String reason, String message, Signal signal, String next, boolean isDelayed) {
    Pod pod = waiting(reason, message).build();
    assertThat(nextReason(pod, signal)).isEqualTo(Optional.ofNullable(next));
    assertThat(PodSignals.needsDelay(pod, signal)).isEqualTo(isDelayed);
  }

  @Test
  void showingAPodNeverPassesForARefusal() {
    Pod pod = gated(waiting("SchedulingGated", "Scheduling is blocked"));
    PodCondition shown = PodSignals.conditionFor(pod, Signal.SHOWN);
    assertThat(
            PodMessages.refusalOf(
                pod.edit().editStatus().withConditions(shown).endStatus().build()))
        .isEmpty();
  }

  @Test
  void aNominatedPodCostsNoWrite() {
    Pod pod =
        waiting("Unschedulable", "0/2 nodes are available")
            .editStatus()
            .withNominatedNodeName("host")
            .endStatus()
            .build();
    assertThat(nextReason(pod, Signal.HIDDEN)).isEmpty();
    assertThat(PodSignals.needsDelay(pod, Signal.HIDDEN)).isFalse();
  }

  @Test
  void theOwnersDelayIsKept() {
    Pod pod =
        waiting("Unschedulable", "full")
            .editMetadata()
            .addToAnnotations(DELAY, "5m")
            .endMetadata()
            .build();
    assertThat(PodSignals.needsDelay(pod, Signal.HIDDEN)).isFalse();
  }

  private static Optional<String> nextReason(Pod pod, Signal signal) {
    return Optional.ofNullable(PodSignals.conditionFor(pod, signal)).map(PodCondition::getReason);
  }

  private static Pod gated(PodBuilder pod) {
    return pod.editSpec().addNewSchedulingGate(Names.GANG_GATE).endSpec().build();
  }

  private static PodBuilder waiting(String reason, String message) {
    return new PodBuilder()
        .withNewMetadata()
        .endMetadata()
        .withNewSpec()
        .endSpec()
        .withNewStatus()
        .addNewCondition()
        .withType("PodScheduled")
        .withStatus("False")
        .withReason(reason)
        .withMessage(message)
        .endCondition()
        .endStatus();
  }
}
