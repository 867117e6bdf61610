package io.merapi.node;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.node.DraClaims.claiming;
import static io.merapi.node.DraClaims.selecting;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.Sandbox;
import io.merapi.sandbox.GpuMode;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Prints the figures in {@code docs/dra-driver.md}. Only {@code make benchmark} runs it. */
class DraBenchmark {
  private static final int WAVES = 3;
  private static final int SCRAPES = 1000;

  @Test
  void measure() throws IOException {
    try (Sandbox sandbox = Worker.start("dra-benchmark", ProcessHandle.current());
        Cluster cluster = new Cluster(sandbox)) {
      Worker worker = new Worker(cluster);
      DraClaims claims = new DraClaims(cluster, worker);
      claims.annotate(DraClaims.SHARED_CARDS, "0");
      claims.annotate("merapi.io/mig-mode", "2=on,3=on,4=on,5=on,6=on,7=on");
      worker.relabel(GpuMode.DRA);
      eventually(
          () -> assertThat(claims.offer()).isEqualTo(Map.of("vgpu", 1, "gpu", 1, "mig", 108)));
      ProcessHandle driver = worker.process("io.merapi.dra.Main");
      Memory.print("The DRA driver at rest", driver);

      claims.template("whole", "deviceClassName: gpu.merapi.io");
      claims.template(
          "share", "deviceClassName: vgpu.merapi.io, capacity: {requests: {memory: 2Gi}}");
      claims.template("instance", selecting("mig.merapi.io", "profile", "1g.18gb"));
      for (int wave = 0; wave < WAVES; wave++) {
        worker.deletePods();
        cluster.submit(
            Gang.named("wave" + wave)
                .pods(1, "", pod -> claiming(pod, "whole"))
                .pods(7, "", pod -> claiming(pod, "share"))
                .pods(12, "", pod -> claiming(pod, "instance")));
        cluster.awaitRunning("wave" + wave, 20);
      }
      Memory.print("The DRA driver after " + WAVES + " waves of 20 pods", driver);

      for (int scrape = 0; scrape < SCRAPES; scrape++) {
        assertThat(worker.daemon().metric("merapi_dra_prepared_claims")).isEqualTo(20);
      }
      Memory.print("The DRA driver after " + SCRAPES + " scrapes", driver);
    }
  }
}
