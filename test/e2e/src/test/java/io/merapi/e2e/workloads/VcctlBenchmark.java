package io.merapi.e2e.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.batch.Job;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Command;
import io.merapi.e2e.fixture.Command.Result;
import io.merapi.e2e.fixture.Jobs;
import io.merapi.e2e.fixture.OnSandbox;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Prints the figures of {@code docs/vcctl.md}. Only {@code make benchmark} runs it. */
@OnSandbox
class VcctlBenchmark {
  private static final int JOBS = 1000;
  private static final int ROUNDS = 11;

  private final Cluster cluster;
  private final Path kubectl = Command.tool("kubectl");

  VcctlBenchmark(Cluster cluster) {
    this.cluster = cluster;
  }

  @Test
  void listings() {
    submit(0, 1);
    compare(1);
    submit(1, JOBS);
    compare(JOBS);
    compare(JOBS, "-o", "json");
    compare(JOBS, "-o", "yaml");
    cluster.client().resources(Job.class).delete();
  }

  /** There are no nodes, so they wait, and nothing else happens during the measurement. */
  private void submit(int from, int to) {
    cluster.create(
        IntStream.range(from, to)
            .mapToObj(number ->
                Jobs.named(cluster, "train-" + number)
                    .task("master", 1, "cpu=1,memory=1Gi")
                    .task("worker", 4, "cpu=8,memory=64Gi,nvidia.com/gpu=8")
                    .build())
            .toList());
    var seen = new AtomicInteger();
    Cluster.await()
        .atMost(Duration.ofMinutes(10))
        .pollInterval(Duration.ofSeconds(5))
        .until(() -> {
          List<Job> jobs = cluster.client().resources(Job.class).list().getItems();
          int versions =
              jobs.stream().map(job -> job.getMetadata().getResourceVersion()).toList().hashCode();
          return seen.getAndSet(versions) == versions
              && jobs.stream().allMatch(job -> job.getStatus().state().phase() != null);
        });
  }

  /** The two take turns, after a round that is not counted, in which kubectl fills its cache. */
  private void compare(int jobs, String... format) {
    String cache = "--cache-dir=" + cluster.sandbox().directory().resolve("kubectl-cache");
    List<Long> ours = new ArrayList<>();
    List<Long> theirs = new ArrayList<>();
    for (int round = 0; round <= ROUNDS; round++) {
      ours.add(milliseconds(jobs, List.of("bin/vcctl", "job", "list"), format));
      theirs.add(milliseconds(jobs, List.of(kubectl.toString(), cache, "get", "vcjob"), format));
    }
    ours.removeFirst();
    theirs.removeFirst();
    ours.sort(null);
    theirs.sort(null);
    System.out.printf(
        "%d jobs %s: vcctl %d ms (%d to %d), kubectl %d ms (%d to %d), ratio %.2f, load %.1f%n",
        jobs,
        List.of(format),
        ours.get(ROUNDS / 2),
        ours.getFirst(),
        ours.getLast(),
        theirs.get(ROUNDS / 2),
        theirs.getFirst(),
        theirs.getLast(),
        (double) ours.get(ROUNDS / 2) / theirs.get(ROUNDS / 2),
        ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage());
  }

  private long milliseconds(int jobs, List<String> command, String[] format) {
    Object[] words =
        Stream.of(command, List.of("-n", cluster.namespace()), List.of(format))
            .flatMap(List::stream)
            .toArray();
    long start = System.nanoTime();
    Result result =
        Command.run(Map.of("KUBECONFIG", cluster.sandbox().kubeconfig().toString()), words);
    long taken = Duration.ofNanos(System.nanoTime() - start).toMillis();
    assertThat(
            Pattern.compile("train-\\d+")
                .matcher(result.succeeded())
                .results()
                .map(found -> found.group())
                .distinct())
        .hasSize(jobs);
    return taken;
  }
}
