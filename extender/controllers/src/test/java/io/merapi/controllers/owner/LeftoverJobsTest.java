package io.merapi.controllers.owner;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.batch.Job;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LeftoverJobsTest {
  private static Job job(String... finalizers) {
    Job job = new Job();
    job.getMetadata().setUid("uid");
    job.getMetadata().setResourceVersion("7");
    job.getMetadata().setFinalizers(List.of(finalizers));
    return job;
  }

  @ParameterizedTest
  @ValueSource(strings = {"merapi.io/cronjob-tracking", "merapi.io/jobflow-tracking"})
  void onlyOurFinalizerIsTakenAndOnlyFromTheJobAsItWasSeen(String finalizer) {
    Job job = job("example.com/audit", finalizer);

    assertThat(LeftoverJobs.trackingOf(job).orElseThrow().removalFrom(job).toJson())
        .contains("\"finalizers\":[\"example.com/audit\"]", "\"resourceVersion\":\"7\"");
  }

  @Test
  void aJobWithoutOneIsLeftAlone() {
    assertThat(LeftoverJobs.trackingOf(job("example.com/audit"))).isEmpty();
  }
}
