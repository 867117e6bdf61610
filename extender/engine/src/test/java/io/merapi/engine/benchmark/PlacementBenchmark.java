package io.merapi.engine.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import io.merapi.engine.benchmark.Rehearsal.Job;
import io.merapi.engine.benchmark.Rehearsal.Start;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.TopologyWish;
import io.merapi.engine.world.GangDraft;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.QueueDraft;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How close together jobs land on a real tree of 847 hosts. See docs/benchmarks.md. */
class PlacementBenchmark {
  private static final Path TREE = Path.of("../../../shared/data/traces/lingjun-topology.csv");
  private static final int JOBS = Integer.getInteger("jobs", 6_000);
  private static final long HOUR = 3_600_000;
  private static final long MEAN_LENGTH = 4 * HOUR;

  /** A job's GPUs, and how many in a hundred jobs have so many. */
  private static final Map<Integer, Integer> MIX =
      new TreeMap<>(
          Map.of(1, 25, 2, 10, 4, 10, 8, 20, 16, 12, 32, 10, 48, 3, 64, 6, 128, 3, 512, 1));

  @ParameterizedTest
  @ValueSource(doubles = {0.7, 0.9})
  void jobsLandAtTheLowestTierForTheirSize(double load) throws IOException {
    assumeThat(TREE).as("the Lingjun cluster's tree").exists();
    HostTree tree = HostTree.read(TREE);
    System.out.printf(
        "%nAt %.0f%% load%n| Placement | Lowest tier | of up to 8 hosts | Leaves over the fewest | Mean wait | Time |%n",
        100 * load);
    report("Merapi", tree, true, load);
    report("Blind bin packing", tree, false, load);
    report("Blind, hosts named by leaf", tree.namedByLeaf(), false, load);
  }

  private static void report(String title, HostTree tree, boolean knowsTheTree, double load) {
    List<Event> cluster = new ArrayList<>(tree.nodes());
    cluster.addAll(knowsTheTree ? tree.domains() : List.of());
    cluster.add(new Event.PutQueue(QueueDraft.queue("default").build(0)));
    cluster.add(new Event.SetPolicy(PolicyDraft.withoutEviction().build()));
    List<Job> jobs = stream(load * 8 * tree.paths().size(), knowsTheTree);

    long began = System.nanoTime();
    List<Start> starts = new Rehearsal(cluster).play(jobs);
    double seconds = (System.nanoTime() - began) / 1e9;

    assertThat(starts).hasSameSizeAs(jobs);
    // The cluster starts empty, and the first jobs would flatter every policy.
    List<Start> counted =
        starts.stream()
            .filter(start -> start.nodes().size() > 1 && start.job().arrival() > 3 * MEAN_LENGTH)
            .toList();
    int[] largest = IntStream.rangeClosed(1, HostTree.TIERS).map(tree::largestAt).toArray();
    List<Start> small =
        counted.stream().filter(start -> start.nodes().size() <= largest[0]).toList();
    ToDoubleFunction<Start> isLowest =
        start ->
            tree.tierOf(start.nodes())
                    == 1
                        + Arrays.stream(largest).filter(most -> most < start.nodes().size()).count()
                ? 100
                : 0;
    System.out.printf(
        "| %s | %.1f%% of %d | %.1f%% | %.2f | %.0f s | %.1f s |%n",
        title,
        mean(counted, isLowest),
        counted.size(),
        mean(small, isLowest),
        mean(
            counted,
            start ->
                (double) tree.leavesOf(start.nodes())
                    / Math.ceilDiv(start.nodes().size(), largest[0])),
        mean(counted, start -> (start.moment() - start.job().arrival()) / 1e3),
        seconds);
  }

  /** The same jobs at the same moments each time. Those of several hosts may have a soft wish. */
  private static List<Job> stream(double busyGpus, boolean haveAWish) {
    List<Integer> sizes =
        MIX.entrySet().stream()
            .flatMap(each -> Collections.nCopies(each.getValue(), each.getKey()).stream())
            .toList();
    double meanGap = MEAN_LENGTH * mean(sizes, size -> size) / busyGpus;
    Random random = new Random(1);
    List<Job> jobs = new ArrayList<>();
    long now = 0;
    for (int index = 0; index < JOBS; index++) {
      now += 1 + (long) (meanGap * random.nextExponential());
      int gpus = sizes.get(random.nextInt(sizes.size()));
      int each = Math.min(8, gpus);
      GangDraft gang =
          GangDraft.gang("job" + index)
              .pods(gpus / each, "cpu=%d,gpu=%d".formatted(12 * each, each));
      if (haveAWish && gpus > each) {
        gang.topology(new TopologyWish(false, null, null));
      }
      jobs.add(new Job(gang, now, 1 + (long) (MEAN_LENGTH * random.nextExponential())));
    }
    return jobs;
  }

  private static <T> double mean(List<T> items, ToDoubleFunction<T> figure) {
    return items.stream().mapToDouble(figure).average().orElseThrow();
  }
}
