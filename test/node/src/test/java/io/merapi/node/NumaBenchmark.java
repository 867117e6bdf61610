package io.merapi.node;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.node.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PodBuilder;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Sandbox;
import java.io.IOException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Prints the figures in {@code docs/numa-agent.md}. Only {@code make benchmark} runs it. */
class NumaBenchmark {
  private static final int NEIGHBOURS = 20;
  private static final int ROUNDS = 20;
  private static final int SCRAPES = 1000;

  @Test
  void measure() throws IOException {
    try (Sandbox sandbox = Worker.start("numa-benchmark", ProcessHandle.current());
        Cluster cluster = new Cluster(sandbox);
        NumaNodes numa = new NumaNodes(cluster)) {
      numa.start();
      Worker worker = new Worker(cluster);
      ProcessHandle agent = worker.process("io.merapi.numa.Main");
      Memory.print("The NUMA agent at rest", agent);

      worker.run(
          IntStream.range(0, NEIGHBOURS)
              .mapToObj(number -> pod("neighbour-" + number, ""))
              .toArray(PodBuilder[]::new));
      String pinned = "memory=64Mi,cpu=1," + NumaNodes.NIC + "=1";
      for (int round = 0; round < ROUNDS; round++) {
        worker.run(pod("pinned-" + round, pinned));
        eventually(() -> assertThat(numa.details().pods()).hasSize(1));
        cluster.client().pods().withName("pinned-" + round).delete();
        eventually(() -> assertThat(numa.details().pods()).isEmpty());
      }
      for (int scrape = 0; scrape < SCRAPES; scrape++) {
        assertThat(numa.metrics()).contains("merapi_numa_agent_current 1");
      }
      Memory.print(
          "The NUMA agent after %d pinned pods and %d scrapes".formatted(ROUNDS, SCRAPES), agent);
      numa.metrics()
          .lines()
          .filter(line -> line.startsWith("merapi_numa_agent_writes"))
          .forEach(System.out::println);
    }
  }
}
