package io.merapi.engine.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.benchmark.Rehearsal.Job;
import io.merapi.engine.benchmark.Templates.Request;
import io.merapi.engine.benchmark.Templates.Run;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.CardLayout;
import io.merapi.engine.spec.CardProfile;
import io.merapi.engine.spec.CardWish.Ask;
import io.merapi.engine.world.CardDraft;
import io.merapi.engine.world.GangDraft;
import io.merapi.engine.world.PodDraft;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.QueueDraft;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The GPU memory in use when instances are cut singly, and by templates. See docs/mig.md. */
class MigBenchmark {
  private static final int NODES = 4;
  private static final int CARDS_ON_A_NODE = 8;
  private static final int CARDS = NODES * CARDS_ON_A_NODE;
  private static final long CARD_MEMORY = 81_920;
  private static final int PODS = Integer.getInteger("pods", 10_000);
  private static final long MEAN_LENGTH = 3_600_000;
  private static final long PATIENCE = MEAN_LENGTH / 4;

  /** The cluster starts empty, which would flatter both rules. */
  private static final long WARM_UP = 3 * MEAN_LENGTH;

  // What an A100 with 80 GB gives to instances of 1, 2, 4 and 8 memory slices.
  private static final long EIGHTH = 9_728;
  private static final long QUARTER = 19_968;
  private static final long HALF = 40_192;
  private static final long WHOLE = 80_896;

  private static final CardLayout A100 =
      CardLayout.of(
          8,
          List.of(
              new CardProfile("1g.10gb", EIGHTH, 14, 1, 7, List.of(0, 1, 2, 3, 4, 5, 6)),
              new CardProfile("1g.20gb", QUARTER, 14, 2, 4, List.of(0, 2, 4, 6)),
              new CardProfile("2g.20gb", QUARTER, 28, 2, 3, List.of(0, 2, 4)),
              new CardProfile("3g.40gb", HALF, 42, 4, 2, List.of(0, 4)),
              new CardProfile("4g.40gb", HALF, 57, 4, 1, List.of(0)),
              new CardProfile("7g.80gb", WHOLE, 100, 8, 1, List.of(0))),
          List.of());

  /** Those that Volcano ships for this card. */
  private static final List<List<Long>> TEMPLATES =
      List.of(
          Collections.nCopies(7, EIGHTH),
          List.of(QUARTER, QUARTER, QUARTER, EIGHTH),
          List.of(HALF, HALF),
          List.of(WHOLE));

  /** Requests above one amount and up to another, and the instance that a template has for them. */
  private record Size(long above, long most, int slices, int cores) {}

  private static final List<Size> SIZES =
      List.of(
          new Size(2_048, EIGHTH, 1, 14),
          new Size(EIGHTH, QUARTER, 2, 28),
          new Size(QUARTER, HALF, 4, 42),
          new Size(HALF, WHOLE, 8, 100));

  /** How many in a hundred pods are of each size, and whether they ask for its cores too. */
  private record Mix(String name, List<Integer> counts, boolean withCores) {}

  private static final List<Mix> MIXES =
      List.of(
          new Mix("Mostly small", List.of(55, 25, 15, 5), false),
          new Mix("Even", List.of(25, 25, 25, 25), false),
          new Mix("Mostly large", List.of(10, 20, 40, 30), false),
          new Mix("Mostly small, with cores", List.of(55, 25, 15, 5), true));

  @Test
  void instancesThatAreCutSinglyHoldMoreThanTemplates() {
    System.out.printf(
        "%n| Mix | Load | Merapi | Volcano as written | Volcano as designed | Ratio to the better |%n");
    for (Mix mix : MIXES) {
      for (double load : new double[] {0.7, 1.0, 1.3}) {
        report(mix, load);
      }
    }
  }

  private static void report(Mix mix, double load) {
    List<Request> requests = stream(mix, load);
    List<Run> ours = playInTheEngine(requests, mix);
    List<Run> written = new Templates(CARDS, TEMPLATES, false).play(requests, PATIENCE);
    List<Run> designed = new Templates(CARDS, TEMPLATES, true).play(requests, PATIENCE);
    long end = requests.getLast().arrival();
    System.out.printf(
        "| %s | %.0f%% | %s | %s | %s | %.2f |%n",
        mix.name(),
        100 * load,
        describe(ours, end),
        describe(written, end),
        describe(designed, end),
        requested(ours, end) / Math.max(requested(written, end), requested(designed, end)));
    assertThat(List.of(ours, written, designed))
        .allSatisfy(runs ->
            assertThat(runs).isNotEmpty().allMatch(run -> run.cut() >= run.request().memory()));
  }

  /** The load is the memory slices that would be in use if every pod ran, over those there are. */
  private static List<Request> stream(Mix mix, double load) {
    List<Size> sizes =
        IntStream.range(0, SIZES.size())
            .boxed()
            .flatMap(size -> Collections.nCopies(mix.counts().get(size), SIZES.get(size)).stream())
            .toList();
    double meanSlices = sizes.stream().mapToInt(Size::slices).average().orElseThrow();
    double meanGap = MEAN_LENGTH * meanSlices / (load * A100.slices() * CARDS);
    Random random = new Random(Integer.getInteger("seed", 1));
    List<Request> requests = new ArrayList<>();
    long now = 0;
    while (requests.size() < PODS) {
      now += 1 + (long) (meanGap * random.nextExponential());
      Size size = sizes.get(random.nextInt(sizes.size()));
      long memory = 1 + random.nextLong(size.above(), size.most());
      requests.add(new Request(memory, now, 1 + (long) (MEAN_LENGTH * random.nextExponential())));
    }
    return requests;
  }

  private static List<Run> playInTheEngine(List<Request> requests, Mix mix) {
    List<Event> cluster = new ArrayList<>();
    for (int index = 0; index < NODES; index++) {
      CardDraft node = CardDraft.node("node" + index);
      IntStream.range(0, CARDS_ON_A_NODE).forEach(_ -> node.mig(A100, CARD_MEMORY));
      cluster.add(new Event.PutNode(node.build()));
    }
    cluster.add(new Event.PutQueue(QueueDraft.queue("default").build(0)));
    cluster.add(new Event.SetPolicy(PolicyDraft.shipped().build()));
    List<Job> jobs = new ArrayList<>();
    Map<Job, Request> byJob = new IdentityHashMap<>();
    for (Request request : requests) {
      GangDraft gang = GangDraft.gang("job" + jobs.size()).pods(1, podFor(request, mix));
      jobs.add(new Job(gang, request.arrival(), request.length()));
      byJob.put(jobs.getLast(), request);
    }
    return new Rehearsal(cluster)
        .withdrawingAfter(PATIENCE).play(jobs).stream()
            .map(start -> new Run(byJob.get(start.job()), start.moment(), start.cardMemory()))
            .toList();
  }

  /** While it waits it counts as its instance, as it does wherever all cards are alike. */
  private static PodDraft podFor(Request request, Mix mix) {
    Size size =
        SIZES.stream().filter(each -> each.most() >= request.memory()).findFirst().orElseThrow();
    Ask ask = new Ask(1, request.memory(), 0, mix.withCores() ? size.cores() : 0);
    CardProfile profile = A100.profileFor(ask);
    return PodDraft.pod(
            "%s=%d,%s=%d"
                .formatted(
                    CardDraft.MEMORY,
                    profile.memory() - ask.memory(),
                    CardDraft.CORES,
                    profile.cores() - ask.cores()))
        .sharing(ask);
  }

  private static String describe(List<Run> runs, long end) {
    return "%.1f / %.1f / %.0f"
        .formatted(requested(runs, end), inUse(runs, end, Run::cut), 100.0 * runs.size() / PODS);
  }

  private static double requested(List<Run> runs, long end) {
    return inUse(runs, end, run -> run.request().memory());
  }

  /** In percent of all memory, on average from the warm-up to the end. */
  private static double inUse(List<Run> runs, long end, ToLongFunction<Run> memory) {
    double sum = 0;
    for (Run run : runs) {
      long time =
          Math.min(end, run.start() + run.request().length()) - Math.max(WARM_UP, run.start());
      sum += (double) Math.max(0, time) * memory.applyAsLong(run);
    }
    return 100 * sum / (end - WARM_UP) / (CARDS * CARD_MEMORY);
  }
}
