package io.merapi.controllers.admission;

import static io.merapi.controllers.admission.Manifests.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobSpec;
import io.merapi.api.batch.TaskSpec;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobDefaultsTest {
  private final Job bare =
      job(
          """
          tasks: [
            {replicas: 2, template: {spec: {hostNetwork: true}}},
            {name: some, replicas: 5, minAvailable: 0, maxRetry: 1, template: {spec: {hostNetwork: true, dnsPolicy: None}}},
            {replicas: 6, partitionPolicy: {totalPartitions: 3, partitionSize: 2, minPartitions: 2}},
            {replicas: 6, partitionPolicy: {totalPartitions: 3, partitionSize: 2}}]
          """);

  @Test
  void fillsInWhatIsAbsent() {
    JobSpec spec = JobDefaults.applied(bare).getSpec();

    assertThat(List.of(spec.schedulerName(), spec.queue(), spec.maxRetry(), spec.minAvailable()))
        .isEqualTo(List.of("volcano", "default", 3, 12));
    assertThat(spec.tasks())
        .extracting(
            TaskSpec::name,
            TaskSpec::minAvailable,
            TaskSpec::maxRetry,
            task -> task.podTemplate().getSpec().getDnsPolicy())
        .containsExactly(
            tuple("default0", 2, 3, "ClusterFirstWithHostNet"),
            tuple("some", 0, 1, "None"),
            tuple("default2", 4, 3, null),
            tuple("default3", 6, 3, null));
  }

  @Test
  void leavesTheOriginalAloneAndChangesNothingTheSecondTime() {
    Job once = JobDefaults.applied(bare, "ours");

    assertThat(JobDefaults.applied(once).getSpec()).isEqualTo(once.getSpec());
    assertThat(bare.getSpec().tasks().getFirst().podTemplate().getSpec().getDnsPolicy()).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "mpi, mpi svc ssh",
    "pytorch, pytorch svc",
    "tensorflow, tensorflow svc",
    "ray, ray svc",
    "ssh, ssh"
  })
  void addsThePluginsThatAnotherNeeds(String given, String all) {
    assertThat(JobDefaults.applied(job("plugins: {%s: []}".formatted(given))).getSpec().plugins())
        .containsOnlyKeys(all.split(" ", -1));
  }
}
