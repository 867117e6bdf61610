package io.merapi.e2e.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Command;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.e2e.fixture.WebhookOutage;
import io.merapi.e2e.fixture.Workloads;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What only a real API server shows of the doctor. The rest is in cli's own tests. */
@OnSandbox
class DoctorTest {
  @Test
  void itReadsTheClusterAndTriesTheWebhooksWithoutStoringAnything(Cluster cluster)
      throws IOException {
    cluster.create(
        Workloads.pod("gated", "cpu=1000")
            .editMetadata()
            .addToAnnotations("scheduling.volcano.sh/queue-allocation-gate", "true")
            .endMetadata()
            .build());

    assertThat(examine(cluster).output())
        .contains(
            "all 10 are there",
            "a new pod gets its gate",
            "a new Job gets its defaults, and is admitted",
            "no part of Volcano runs",
            "all of it has its effect",
            "without effect: scheduling.volcano.sh/queue-allocation-gate",
            "- Pod " + cluster.namespace() + "/gated",
            "Not checked: 0.");
    assertThat(cluster.client().pods().list().getItems()).hasSize(1);

    try (var _ = new WebhookOutage(cluster)) {
      Command.Result result = examine(cluster);
      assertThat(result.output()).containsPattern("problem +a new pod gets no gate");
      assertThat(result.exitCode()).isEqualTo(7);
    }
  }

  private static Command.Result examine(Cluster cluster) {
    return Command.run(
        Map.of("KUBECONFIG", cluster.sandbox().kubeconfig().toString()),
        "bin/vcctl",
        "doctor",
        "--namespace",
        cluster.namespace());
  }
}
