package io.merapi.node;

import static io.merapi.node.Pods.busy;
import static io.merapi.node.Pods.memory;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PodBuilder;
import io.merapi.api.vgpu.Card;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Sandbox;
import io.merapi.sandbox.GpuMode;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Prints the daemon's figures in {@code docs/mig-nodes.md}. Only {@code make benchmark} runs it.
 */
class MigBenchmark {
  private static final int PODS = 24;
  private static final int WAVES = 3;
  private static final int SCRAPES = 1000;
  private static final List<Integer> SIZES = List.of(10_000, 30_000, 60_000);

  @Test
  void measure() throws IOException {
    try (Sandbox sandbox = Worker.start("benchmark", ProcessHandle.current());
        Cluster cluster = new Cluster(sandbox)) {
      Worker worker = new Worker(cluster);
      List<String> uuids = worker.cards().stream().map(Card::uuid).toList();
      worker.relabel(GpuMode.MIG);
      new MigCards(cluster, worker, "on").awaitOffered(uuids);
      ProcessHandle daemon = worker.process("io.merapi.mig.Main");
      Memory.print("The MIG daemon at rest", daemon);

      for (int wave = 1; wave <= WAVES; wave++) {
        worker.deletePods();
        worker.run(
            IntStream.range(0, PODS)
                .mapToObj(
                    number -> busy("busy-" + number, memory(SIZES.get(number % SIZES.size()))))
                .toArray(PodBuilder[]::new));
        Memory.print("The MIG daemon after wave " + wave + " of " + PODS + " pods", daemon);
      }
      for (int scrape = 0; scrape < SCRAPES; scrape++) {
        assertThat(worker.daemon().metrics()).contains("busy-0");
      }
      Memory.print("The MIG daemon after " + SCRAPES + " scrapes", daemon);
    }
  }
}
