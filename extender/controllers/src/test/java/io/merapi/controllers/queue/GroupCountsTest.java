package io.merapi.controllers.queue;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.scheduling.QueueStatus;
import java.util.List;
import org.junit.jupiter.api.Test;

class GroupCountsTest {
  private final GroupCounts counts = new GroupCounts();

  @Test
  void groupsAreCountedByPhaseAndOneWithoutIsPending() {
    for (String phase :
        List.of("null", "Pending", "Inqueue", "Running", "Running", "Running", "Completed")) {
      counts.change(null, group("team", phase));
    }
    counts.change(null, group("other", "Unknown"));

    assertThat(countsOf("team")).containsExactly(2, 1, 3, 0, 1);
    assertThat(countsOf("other")).containsExactly(0, 0, 0, 1, 0);
  }

  @Test
  void aGroupThatMovesAltersBothQueues() {
    counts.change(null, group("team", "Pending"));

    assertThat(counts.change(group("team", "Pending"), group("other", "Inqueue")))
        .containsOnly("team", "other");
    assertThat(counts.hasGroups("team")).isFalse();
    assertThat(countsOf("other")).containsExactly(0, 1, 0, 0, 0);
  }

  @Test
  void aChangeWithinAPhaseAltersNothing() {
    counts.change(null, group("team", "Running"));

    assertThat(counts.change(group("team", "Running"), group("team", "Running"))).isEmpty();
    assertThat(counts.hasGroups("team")).isTrue();
    assertThat(counts.change(group("team", "Running"), null)).containsOnly("team");
    assertThat(counts.hasGroups("team")).isFalse();
  }

  private List<Integer> countsOf(String queue) {
    QueueStatus status = counts.fillIn(queue, new Queue().getStatus());
    return List.of(
        status.pending(), status.inqueue(), status.running(), status.unknown(), status.completed());
  }

  private static PodGroup group(String queue, String phase) {
    return new KubernetesSerialization()
        .unmarshal(
            "spec: {queue: %s}\nstatus: {phase: %s}".formatted(queue, phase), PodGroup.class);
  }
}
