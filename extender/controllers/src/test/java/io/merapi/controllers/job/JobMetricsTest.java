package io.merapi.controllers.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.api.batch.Job;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class JobMetricsTest {
  private static final Job FAILED =
      new KubernetesSerialization()
          .unmarshal(
              "{\"spec\": {\"queue\": \"default\"}, \"status\": {\"state\": {\"phase\": \"Failed\"}}}",
              Job.class);

  private final SimpleMeterRegistry registry = new SimpleMeterRegistry();
  private final JobMetrics metrics = new JobMetrics(registry);

  @Test
  void onlyTheLatestOutcomesOfJobsThatExistAreShown() {
    IntStream.rangeClosed(0, JobMetrics.OUTCOMES_SHOWN)
        .forEach(number -> metrics.show(failed(number)));
    metrics.forget(failed(0));
    metrics.forget(failed(2));

    List<String> shown =
        registry.find("volcano_job_failed_phase_count").gauges().stream()
            .map(gauge -> gauge.getId().getTag("job_name"))
            .toList();
    assertThat(shown)
        .hasSize(JobMetrics.OUTCOMES_SHOWN - 1)
        .contains("team/1", "team/" + JobMetrics.OUTCOMES_SHOWN)
        .doesNotContain("team/0", "team/2");
  }

  private static Job failed(int number) {
    Job job = new Job();
    String name = Integer.toString(number);
    job.setMetadata(
        new ObjectMetaBuilder().withNamespace("team").withName(name).withUid(name).build());
    job.setSpec(FAILED.getSpec());
    job.setStatus(FAILED.getStatus());
    return job;
  }
}
