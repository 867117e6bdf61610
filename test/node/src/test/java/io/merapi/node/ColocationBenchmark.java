package io.merapi.node;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.node.ColocationAgent.burner;
import static io.merapi.node.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PodBuilder;
import io.merapi.api.colocation.ColocationNames;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Command;
import io.merapi.e2e.fixture.Sandbox;
import io.merapi.sandbox.cluster.Amounts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Prints the figures in {@code docs/colocation.md}. Only {@code make benchmark} runs it. */
class ColocationBenchmark {
  private static final int ROUNDS = Integer.getInteger("rounds", 5);
  private static final int SECONDS = 10;
  private static final int CPUS = Runtime.getRuntime().availableProcessors();
  private static final int MICROSECONDS_A_REQUEST = 1000;

  /** A fifth of the node. */
  private static final int REQUESTS_A_SECOND = CPUS * 200_000 / MICROSECONDS_A_REQUEST;

  private static final String REQUEST = "cpu=" + 400 * CPUS + "m";
  private static final int NEIGHBOURS = 50;

  /** With the usual marks, a node that is this busy would evict its batch pod. */
  private static final String PROTECTING =
      "'cpuQosConfig': {'enable': true}, 'memoryQosConfig': {'enable': true}, 'evictingConfig': {'evictingCPUHighWatermark': 100}";

  private record Sample(double median, double tail, double busy) {}

  private final Map<String, List<Sample>> samples = new LinkedHashMap<>();

  @Test
  void measure() throws IOException {
    try (Sandbox sandbox = Worker.start("colocation-benchmark", ProcessHandle.current());
        Cluster cluster = new Cluster(sandbox)) {
      Worker worker = new Worker(cluster);
      worker.run(
          requesting(
              REQUEST,
              pod("server", "", "latency-probe", "serve", "" + CPUS, "" + MICROSECONDS_A_REQUEST)));
      for (int round = 0; round < ROUNDS; round++) {
        sample("alone", cluster, null);
        sample("beside a batch pod that requests as much", cluster, requesting(REQUEST, unlent()));
        sample("beside one that requests nothing", cluster, unlent());
      }
      try (ColocationAgent agent = new ColocationAgent(cluster, "--oversubscription-ratio=100")) {
        agent.configure(PROTECTING);
        eventually(() -> assertThat(worker.allocatable(ColocationNames.BATCH_CPU)).isPositive());
        for (int round = 0; round < ROUNDS; round++) {
          sample("agent, alone", cluster, null);
          long lent = worker.allocatable(ColocationNames.BATCH_CPU);
          sample("agent, beside one that borrows all that is lent", cluster, burner("batch", lent));
          sample(
              "agent, beside one that borrows 70% of the node",
              cluster, burner("batch", 700L * CPUS));
        }
        // Last, since what this pod uses is not spare, and the offer takes minutes to recover.
        for (int round = 0; round < ROUNDS; round++) {
          sample("agent, beside one that requests as much", cluster, requesting(REQUEST, unlent()));
        }
        print();
        measureMemory(worker, agent);
      }
    }
  }

  private void sample(String name, Cluster cluster, @Nullable PodBuilder batch) throws IOException {
    Worker worker = new Worker(cluster);
    if (batch != null) {
      worker.run(batch);
    }
    // The kubelet is still busy with the pod that has just come or gone.
    var _ = ask(cluster, 3);
    long[] before = ticks();
    List<String> words = ask(cluster, SECONDS);
    long[] after = ticks();
    samples
        .computeIfAbsent(name, _ -> new ArrayList<>())
        .add(
            new Sample(
                Double.parseDouble(words.get(1)),
                Double.parseDouble(words.get(3)),
                100 - 100.0 * (after[0] - before[0]) / (after[1] - before[1])));
    if (batch != null) {
      assertThat(Pods.status(cluster.pod("batch")).getReady())
          .as("the batch pod still runs")
          .isTrue();
      cluster.client().pods().withName("batch").delete();
      eventually(() -> assertThat(cluster.pods("batch")).isEmpty());
    }
  }

  private static List<String> ask(Cluster cluster, int seconds) {
    Path probe = Command.ROOT.resolve("test/latency/target/latency-probe");
    String node = cluster.sandbox().state("init.pid").toString();
    return List.of(
        Command.run(
                "sh",
                "-c",
                "nsenter --net --target=$(cat \"$0\") \"$@\"",
                node,
                probe,
                "ask",
                cluster.pod("server").getStatus().getPodIP(),
                REQUESTS_A_SECOND,
                seconds)
            .succeeded()
            .strip()
            .split(" "));
  }

  /** The machine's idle time, and all of its time. */
  private static long[] ticks() throws IOException {
    long[] columns =
        Stream.of(Files.readAllLines(Path.of("/proc/stat")).getFirst().split(" +"))
            .skip(1)
            .limit(8)
            .mapToLong(Long::parseLong)
            .toArray();
    return new long[] {columns[3] + columns[4], LongStream.of(columns).sum()};
  }

  private void print() {
    double alone = medianOf(samples.get("alone"), Sample::tail);
    samples.forEach((name, all) ->
        System.out.printf(
            "%s: p50 %.0f µs, p99 %.0f µs (%.2f times alone; rounds %s), node CPU %.0f%%%n",
            name,
            medianOf(all, Sample::median),
            medianOf(all, Sample::tail),
            medianOf(all, Sample::tail) / alone,
            all.stream().map(each -> (long) each.tail()).toList(),
            medianOf(all, Sample::busy)));
  }

  private static void measureMemory(Worker worker, ColocationAgent agent) throws IOException {
    ProcessHandle process = worker.process(ColocationAgent.MAIN_CLASS);
    Memory.print("The colocation agent after the rounds", process);
    agent.setOnNode("annotations", ColocationNames.BANDWIDTH, "1000");
    agent.configure(
        PROTECTING
            + ", 'networkQosConfig': {'enable': true}, 'cpuThrottlingConfig': {'enable': true}");
    worker.run(
        IntStream.range(0, NEIGHBOURS)
            .mapToObj(number ->
                burner("idle-" + number, 10)
                    .editSpec()
                    .editFirstContainer()
                    .withCommand(List.of())
                    .endContainer()
                    .endSpec())
            .toArray(PodBuilder[]::new));
    Duration before = process.info().totalCpuDuration().orElseThrow();
    Cluster.await()
        .pollDelay(Duration.ofMinutes(1))
        .atMost(Duration.ofMinutes(2))
        .until(() -> !agent.metrics().isEmpty());
    System.out.printf(
        "CPU in a minute: %d ms%n",
        process.info().totalCpuDuration().orElseThrow().minus(before).toMillis());
    Memory.print("The colocation agent with %d batch pods".formatted(NEIGHBOURS), process);
  }

  private static double medianOf(List<Sample> all, ToDoubleFunction<Sample> figure) {
    return all.stream().mapToDouble(figure).sorted().toArray()[all.size() / 2];
  }

  private static PodBuilder unlent() {
    return burner("batch", 0)
        .editSpec()
        .editFirstContainer()
        .withNewResources()
        .endResources()
        .endContainer()
        .endSpec();
  }

  private static PodBuilder requesting(String resources, PodBuilder pod) {
    return pod.editSpec()
        .editFirstContainer()
        .editResources()
        .addToRequests(Amounts.quantities(resources))
        .endResources()
        .endContainer()
        .endSpec();
  }
}
