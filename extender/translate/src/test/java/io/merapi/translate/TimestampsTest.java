package io.merapi.translate;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.engine.spec.PodTimes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimestampsTest {
  @ParameterizedTest
  @CsvSource({
    "'', True, 1970-01-01T00:00:03Z, ",
    "a, True, 1970-01-01T00:00:03Z, 3000",
    "a, True, null, 2000",
    "a, False, null, 1000"
  })
  void aBoundPodStartsWhenTheKubeletSaysOrElseAtItsBindOrCreation(
      String node, String scheduled, String startTime, Long startedAt) {
    Pod pod =
        Manifests.of(
            Pod.class,
            "worker",
            "creationTimestamp: '1970-01-01T00:00:01Z'",
            """
            spec: {schedulerName: volcano, nodeName: '%s'},
            status: {startTime: %s, conditions: [
              {type: PodScheduled, status: '%s', lastTransitionTime: '1970-01-01T00:00:02Z'}]}\
            """
                .formatted(node, startTime, scheduled));
    assertThat(new World(pod).lastPod().times())
        .isEqualTo(new PodTimes(startedAt, null, null, false));
  }

  @Test
  void aPodThatIsAlwaysRestartedNeverEndsByItself() {
    Pod service = Manifests.resident("service", "other", "a", "", "restartPolicy: Always");
    assertThat(new World(service).lastPod().times().endless()).isTrue();
  }

  @Test
  void theEndOfAnotherSchedulersPodIsKnownToo() {
    Pod guest = Manifests.resident("guest", "other", "a", "", "activeDeadlineSeconds: 60");
    guest.getMetadata().setDeletionTimestamp("1970-01-01T00:00:30Z");
    assertThat(new World(guest).lastPod().times())
        .isEqualTo(new PodTimes(0L, 60_000L, 30_000L, false));
  }
}
