package io.merapi.e2e.workloads;

import static io.merapi.sandbox.cluster.ClusterObjects.GPU_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.nodes;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobPhase;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.Jobs;
import io.merapi.e2e.fixture.OnSandbox;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Twenty Jobs of a hundred pods, against the same gangs made by a client. See docs/benchmarks.md.
 */
@OnSandbox
class JobBenchmark {
  private static final int GANGS = 20;
  private static final int PODS = 100;
  private static final String RESOURCES = "cpu=1,nvidia.com/gpu=1";
  private static final Pattern READS =
      Pattern.compile(
          "^apiserver_request_total\\{.*resource=\"(?:queues|namespaces|priorityclasses|jobs)\".*verb=\"(?:GET|LIST)\".*} (\\S+)$",
          Pattern.MULTILINE);

  @Test
  void measure(Cluster cluster) {
    cluster.create(nodes("host", 2 * GANGS * PODS / 8 + 25, GPU_NODE));
    Jobs.named(cluster, "warm-up")
        .task("worker", 2 * PODS, RESOURCES)
        .submit()
        .awaitPhase(JobPhase.RUNNING);

    long readsBefore = reads(cluster);
    double ofJobs =
        secondsToRun(
            cluster, name -> Jobs.named(cluster, name).task("worker", PODS, RESOURCES).submit());
    long reads = reads(cluster) - readsBefore;
    double ofGangs =
        secondsToRun(cluster, name -> cluster.submit(Gang.named(name).pods(PODS, RESOURCES)));

    System.out.printf(
        "%d Jobs of %d pods ran after %.1f s, and plain gangs after %.1f s: a ratio of %.2f. Reads of queues, namespaces, priority classes and jobs: %d%n",
        GANGS, PODS, ofJobs, ofGangs, ofJobs / ofGangs, reads);
    assertThat(reads).as("reads, which must not follow the number of pods").isLessThan(PODS);
    removeThePods(cluster);
  }

  /** So many take longer than the fixture would wait. */
  private static void removeThePods(Cluster cluster) {
    cluster.client().resources(Job.class).delete();
    Cluster.await()
        .atMost(Duration.ofMinutes(10))
        .pollInterval(Duration.ofSeconds(10))
        .ignoreException(KubernetesClientException.class)
        .untilAsserted(() -> {
          cluster.client().pods().withGracePeriod(0).delete();
          assertThat(cluster.client().pods().list().getItems()).isEmpty();
        });
  }

  private static double secondsToRun(Cluster cluster, Consumer<String> submit) {
    long before = running(cluster);
    long start = System.nanoTime();
    IntStream.range(0, GANGS)
        .forEach(number -> submit.accept("gang-%d-%d".formatted(before, number)));
    Cluster.await().atMost(Duration.ofMinutes(10)).until(() -> running(cluster) == before + GANGS);
    return (System.nanoTime() - start) / 1e9;
  }

  private static long running(Cluster cluster) {
    return cluster.client().resources(PodGroup.class).list().getItems().stream()
        .filter(group -> group.getStatus().running() >= group.getSpec().minMember())
        .count();
  }

  private static long reads(Cluster cluster) {
    return READS
        .matcher(cluster.client().raw("/metrics"))
        .results()
        .mapToLong(series -> (long) Double.parseDouble(series.group(1)))
        .sum();
  }
}
