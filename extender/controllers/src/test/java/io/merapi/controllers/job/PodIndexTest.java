package io.merapi.controllers.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PodIndexTest {
  private static final Slot SLOT = new Slot("w", 0);

  private final World world =
      new World("tasks: [{name: w, replicas: 1}]", Integer.MAX_VALUE).settle();
  private final JobKey job = JobKey.of(world.job);
  private Instant now = Instant.EPOCH;
  private final PodIndex index = new PodIndex(() -> now);

  @Test
  void aCreatedPodFillsItsSlotBeforeTheWatchShowsIt() {
    index.expect(job, SLOT);
    Observation stale =
        new Observation(
            world.job,
            List.of(),
            List.of(),
            List.of(),
            index.snapshot(job).expected(),
            world.group,
            Set.of(),
            null,
            null,
            now);

    assertThat(Lifecycle.step(stale).building()).noneMatch(Effect.CreatePods.class::isInstance);
    assertThat(index.update(null, world.pod("w0"))).containsExactly(job);
    assertThat(index.snapshot(job).expected().isEmpty()).isTrue();
    assertThat(index.expect(job, SLOT)).isFalse();
  }

  @Test
  void aPodThatIsNeverShownIsGivenUp() {
    index.expect(job, SLOT);
    now = now.plus(PodIndex.PATIENCE);

    assertThat(index.snapshot(job).expected().isEmpty()).isTrue();
  }

  @Test
  void onlyAChangeThatMattersWakesTheJob() {
    Pod pod = world.pod("w0");
    index.update(null, pod);

    assertThat(
            index.update(
                pod,
                new PodBuilder(pod).editStatus().withNominatedNodeName("node").endStatus().build()))
        .isEmpty();
    assertThat(
            index.update(
                pod,
                new PodBuilder(pod)
                    .editMetadata()
                    .withOwnerReferences(List.of())
                    .endMetadata()
                    .build()))
        .containsExactly(job);
    assertThat(index.snapshot(job).members()).isEmpty();
  }
}
