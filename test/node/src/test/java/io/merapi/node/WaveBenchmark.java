package io.merapi.node;

import static io.merapi.node.Pods.busy;
import static io.merapi.node.Pods.memory;
import static io.merapi.node.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.readiness.Readiness;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Sandbox;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Prints the daemon's figures in {@code docs/benchmarks.md}. Only {@code make benchmark} runs it.
 */
class WaveBenchmark {
  private static final int PODS = 20;
  private static final int ROUNDS = 8;
  private static final int SCRAPES = 1000;
  private static final IntFunction<PodBuilder> PLAIN = number -> pod("plain-" + number, "");
  private static final IntFunction<PodBuilder> SHARING =
      number -> pod("sharing-" + number, memory(2000 + number));

  @Test
  void measure() throws IOException {
    try (Sandbox sandbox = Worker.start("benchmark", ProcessHandle.current());
        Cluster cluster = new Cluster(sandbox)) {
      Worker worker = new Worker(cluster);
      ProcessHandle daemon = worker.process("io.merapi.vgpu.Main");
      Memory.print("The daemon at rest", daemon);
      compareWaves(cluster, worker);
      Memory.print("The daemon after the waves", daemon);

      worker.run(
          IntStream.range(0, PODS)
              .mapToObj(number -> busy("busy-" + number, memory(2000)))
              .toArray(PodBuilder[]::new));
      for (int scrape = 0; scrape < SCRAPES; scrape++) {
        assertThat(worker.daemon().metrics()).contains("busy-0");
      }
      Memory.print(
          "The daemon after " + SCRAPES + " scrapes of " + PODS + " CUDA processes", daemon);
    }
  }

  private static void compareWaves(Cluster cluster, Worker worker) {
    List<Double> plain = new ArrayList<>();
    List<Double> sharing = new ArrayList<>();
    // Round 0 warms all up, and is not counted. The kinds take turns at going first.
    for (int round = 0; round <= ROUNDS; round++) {
      for (boolean shares : List.of(round % 2 == 0, round % 2 != 0)) {
        (shares ? sharing : plain).add(secondsToStart(cluster, shares ? SHARING : PLAIN));
        worker.awaitRest();
      }
      System.out.printf(
          "Round %d: %d plain pods %.2f s, %d vGPU pods %.2f s%n",
          round, PODS, plain.getLast(), PODS, sharing.getLast());
    }
    double plainMean = meanButFirst(plain);
    double sharingMean = meanButFirst(sharing);
    System.out.printf(
        "Mean: plain %.2f s, vGPU %.2f s, ratio %.2f%n",
        plainMean, sharingMean, sharingMean / plainMean);
  }

  /** From the first pod's creation until the API server shows all as ready. */
  private static double secondsToStart(Cluster cluster, IntFunction<PodBuilder> kind) {
    var ready =
        cluster
            .client()
            .pods()
            .informOnCondition(pods -> pods.stream().filter(Readiness::isPodReady).count() == PODS);
    long start = System.nanoTime();
    cluster.create(IntStream.range(0, PODS).mapToObj(kind).map(PodBuilder::build).toList());
    ready.orTimeout(2, TimeUnit.MINUTES).join();
    return (System.nanoTime() - start) / 1e9;
  }

  private static double meanButFirst(List<Double> seconds) {
    return seconds.stream().skip(1).mapToDouble(Double::doubleValue).average().orElseThrow();
  }
}
