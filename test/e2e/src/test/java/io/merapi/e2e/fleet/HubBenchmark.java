package io.merapi.e2e.fleet;

import static io.merapi.sandbox.cluster.ClusterObjects.GPU_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.nodes;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobPhase;
import io.merapi.api.hub.Dispatch;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Command;
import io.merapi.e2e.fixture.Sandbox;
import io.merapi.e2e.fixture.Workloads;
import io.merapi.kube.Requests;
import io.merapi.kube.Serialization;
import io.merapi.kube.Watches;
import io.merapi.sandbox.Component;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The same Jobs through a hub whose members are empty, and then full of pods. See
 * docs/benchmarks.md.
 */
class HubBenchmark {
  private static final int JOBS = 150;
  private static final int NODES = 80;
  private static final int PODS_IN_A_MEMBER = Integer.getInteger("pods", 5_000);
  private static final int ROUNDS = 3;
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private record Round(
      double jobsASecond, double millisOfCpu, double kibibytesRead, double mebibytesOfHeap) {
    static Round median(List<Round> rounds) {
      ToDoubleFunction<ToDoubleFunction<Round>> middle =
          figure -> rounds.stream().mapToDouble(figure).sorted().toArray()[rounds.size() / 2];
      return new Round(
          middle.applyAsDouble(Round::jobsASecond),
          middle.applyAsDouble(Round::millisOfCpu),
          middle.applyAsDouble(Round::kibibytesRead),
          middle.applyAsDouble(Round::mebibytesOfHeap));
    }

    Round over(Round other) {
      return new Round(
          jobsASecond / other.jobsASecond,
          millisOfCpu / other.millisOfCpu,
          kibibytesRead / other.kibibytesRead,
          mebibytesOfHeap / other.mebibytesOfHeap);
    }

    void print(String title) {
      System.out.printf(
          "%-28s %8.2f %12.2f %14.2f %10.2f%n",
          title, jobsASecond, millisOfCpu, kibibytesRead, mebibytesOfHeap);
    }
  }

  @Test
  void measure() {
    try (Fleet fleet = Fleet.up("bench")) {
      List<Sandbox> members = List.of(fleet.east(), fleet.west());
      members.forEach(member -> createAll(member, nodes("host", NODES, GPU_NODE)));
      System.out.printf(
          "%-28s %8s %12s %14s %10s%n", "", "Jobs/s", "CPU ms/job", "KiB read/job", "Heap MiB");
      var _ = throughTheHub(fleet);
      Round empty =
          Round.median(Stream.generate(() -> throughTheHub(fleet)).limit(ROUNDS).toList());
      double direct = inAMember(fleet.east());
      members.forEach(HubBenchmark::fill);
      Round full = Round.median(Stream.generate(() -> throughTheHub(fleet)).limit(ROUNDS).toList());

      empty.print("Median with no pods");
      full.print("Median with %d pods".formatted(members.size() * PODS_IN_A_MEMBER));
      full.over(empty).print("Ratio");
      System.out.printf(
          "Straight to one member: %.2f jobs/s. The hub has %.2f of that.%n",
          direct, empty.jobsASecond() / direct);
    }
  }

  /** From the first submission until the hub shows every Job as running. */
  private static Round throughTheHub(Fleet fleet) {
    ProcessHandle hub = fleet.hub().process(Component.EXTENDER).orElseThrow();
    Duration cpu = hub.info().totalCpuDuration().orElseThrow();
    long read = bytesReadBy(hub);
    double rate = run(fleet.hub());
    Duration spent = hub.info().totalCpuDuration().orElseThrow().minus(cpu);
    Round round =
        new Round(
            rate,
            (double) spent.toMillis() / JOBS,
            (bytesReadBy(hub) - read) / 1024.0 / JOBS,
            liveHeapOf(hub));
    round.print("  a round");
    clear(fleet.hub());
    Cluster.await()
        .atMost(PATIENCE)
        .until(() ->
            fleet
                .hub()
                .client()
                .resources(Dispatch.class)
                .inAnyNamespace()
                .list()
                .getItems()
                .isEmpty());
    return round;
  }

  private static double inAMember(Sandbox member) {
    double rate = run(member);
    clear(member);
    return rate;
  }

  private static double run(Sandbox sandbox) {
    Set<String> running = ConcurrentHashMap.newKeySet();
    try (Watches watches = new Watches(sandbox.client())) {
      watches
          .of(Job.class)
          .listen((_, job) -> {
            if (job != null && job.getStatus().phase() == JobPhase.RUNNING) {
              running.add(job.getMetadata().getName());
            }
          });
      watches.start();
      long start = System.nanoTime();
      createAll(sandbox, IntStream.range(0, JOBS).mapToObj(HubBenchmark::job).toList());
      Cluster.await()
          .pollInterval(Duration.ofMillis(20))
          .atMost(PATIENCE)
          .until(() -> running.size() == JOBS);
      return JOBS / ((System.nanoTime() - start) / 1e9);
    }
  }

  /** No two are alike, so each takes a question of its own. */
  private static Job job(int number) {
    return Serialization.shared()
        .unmarshal(
            """
            metadata: {name: job-%d, namespace: default}
            spec:
              tasks:
              - name: worker
                replicas: 2
                template:
                  spec:
                    restartPolicy: Never
                    containers: [{name: main, image: trainer, resources: {limits: {cpu: %dm, nvidia.com/gpu: 2}}}]
            """
                .formatted(number, 100 + number),
            Job.class);
  }

  private static void clear(Sandbox sandbox) {
    sandbox.client().resources(Job.class).inNamespace("default").delete();
    Cluster.await()
        .atMost(PATIENCE)
        .until(() -> sandbox.client().pods().inNamespace("default").list().getItems().isEmpty());
  }

  /** With pods that are on their nodes from the start. */
  private static void fill(Sandbox member) {
    createAll(
        member,
        IntStream.range(0, PODS_IN_A_MEMBER)
            .mapToObj(number ->
                Workloads.pod("resident-" + number, "cpu=100m")
                    .editMetadata()
                    .withNamespace("kube-system")
                    .endMetadata()
                    .editSpec()
                    .withSchedulerName("default-scheduler")
                    .withNodeName("host-" + number % NODES)
                    .endSpec()
                    .build())
            .toList());
    Cluster.await()
        .atMost(PATIENCE)
        .pollInterval(Duration.ofSeconds(5))
        .until(() ->
            member
                .client()
                .pods()
                .inNamespace("kube-system")
                .withField("status.phase", "Pending")
                .list(new ListOptionsBuilder().withLimit(1L).build())
                .getItems()
                .isEmpty());
  }

  private static void createAll(Sandbox sandbox, List<? extends HasMetadata> objects) {
    objects.stream()
        .gather(
            Gatherers.mapConcurrent(
                16,
                object -> {
                  Requests.create(sandbox.client(), object);
                  return object;
                }))
        .forEach(_ -> {});
  }

  /** From files and sockets alike. */
  private static long bytesReadBy(ProcessHandle process) {
    try (Stream<String> lines = Files.lines(Path.of("/proc/%d/io".formatted(process.pid())))) {
      return lines
          .filter(line -> line.startsWith("rchar: "))
          .mapToLong(line -> Long.parseLong(line.substring("rchar: ".length())))
          .sum();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** A histogram begins with a full collection. */
  private static double liveHeapOf(ProcessHandle process) {
    String histogram =
        Command.run(
                Path.of(System.getProperty("java.home"), "bin", "jcmd"),
                process.pid(),
                "GC.class_histogram")
            .succeeded();
    return Long.parseLong(histogram.strip().replaceFirst("(?s).*\\s", "")) / 1024.0 / 1024.0;
  }
}
