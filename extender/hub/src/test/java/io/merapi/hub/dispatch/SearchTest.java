package io.merapi.hub.dispatch;

import static io.merapi.hub.workload.Samples.hyperJob;
import static io.merapi.hub.workload.Samples.replicated;
import static io.merapi.hub.workload.Samples.task;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.batch.Job;
import io.merapi.api.hub.Part;
import io.merapi.api.hub.Room;
import io.merapi.api.hub.Trial;
import io.merapi.engine.spec.Resources;
import io.merapi.hub.member.Inquirer;
import io.merapi.hub.workload.Charges;
import io.merapi.hub.workload.Samples;
import io.merapi.hub.workload.Workload;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A member here is no more than its free GPUs. */
class SearchTest {
  private static Candidate member(String name, int free) {
    Function<Trial, Trial.Answer> answers =
        trial -> {
          long needed =
              Stream.concat(trial.ahead().stream(), Stream.of(trial.job()))
                  .mapToLong(SearchTest::gpusOf)
                  .sum();
          return needed <= free
              ? new Trial.Answer(Trial.Start.NOW, "", Map.of())
              : new Trial.Answer(Trial.Start.LATER, "it has %d free".formatted(free), Map.of());
        };
    Map<String, Long> totals = Map.of(Samples.GPU, (long) free, "pods", 100L);
    return new Candidate(
        name,
        new Room(totals, totals, totals),
        new Inquirer(answers, () -> {}, InstantSource.fixed(Instant.EPOCH)),
        null);
  }

  private static long gpusOf(Job job) {
    var charges = Charges.estimate(job);
    return job.getSpec().tasks().stream()
        .mapToLong(task -> task.replicas() * charges.get(task.name()).getOrDefault(Samples.GPU, 0L))
        .sum();
  }

  private static Outcome search(Workload workload, Layout.Goal goal, Candidate... members) {
    Tariff tariff = new Tariff(workload, _ -> new Resources(Map.of(Samples.GPU, 1_000L)));
    return Search.of(workload, (Wish.Place) Wish.first(workload), tariff, List.of(members), goal);
  }

  /** Each as MEMBER:PODS, or else the refusal. */
  private static String place(Workload workload, Candidate... members) {
    return switch (search(workload, Layout.Goal.START, members)) {
      case Outcome.Placed(List<Part> parts) ->
          parts.stream()
              .map(part ->
                  part.member()
                      + ":"
                      + part.replicas().values().stream().mapToInt(pods -> pods).sum())
              .collect(Collectors.joining(" "));
      case Outcome.Refused refusal -> refusal.message();
    };
  }

  @Test
  void aJobTakesTheFullestMemberThatCanStartIt() {
    Workload job = Samples.job("", task("worker", 4, 1));

    assertThat(place(job, member("a", 16), member("b", 6), member("c", 3))).isEqualTo("b:4");
    assertThat(place(job, member("a", 2), member("c", 3)))
        .isEqualTo("no member can start it. a: it has 2 free. c: it has 3 free");
    assertThat(place(job)).isEqualTo("the hub has no members");
  }

  @Test
  void totalsAreNotTrustedEitherWay() {
    Candidate liar = new Candidate("a", member("a", 8).room(), member("a", 0).inquirer(), null);
    Candidate modest = new Candidate("b", Room.NONE, member("b", 8).inquirer(), null);

    assertThat(place(Samples.job("", task("worker", 4, 1)), liar, modest)).isEqualTo("b:4");
  }

  @Test
  void aChoiceIsUndoneForAPartThatHasNoOther() {
    Workload workload =
        hyperJob(
            "",
            replicated("free", "", task("worker", 6, 1)),
            replicated("tied", "clusterNames: [a],", task("worker", 4, 1)));

    assertThat(place(workload, member("a", 8), member("b", 6))).isEqualTo("b:6 a:4");
  }

  @Test
  void onlyTheMinimumOfPartsIsNeededAndMaxDomainsBinds() {
    String parts = replicated("trainer", "replicas: 3,", task("worker", 4, 1));

    assertThat(place(hyperJob("minAvailable: 2,", parts), member("a", 4), member("b", 4)))
        .isEqualTo("a:4 b:4 :4");
    assertThat(
            place(
                hyperJob("maxDomains: 2,", parts), member("a", 4), member("b", 4), member("c", 4)))
        .contains("beside the 2 of 3", "c: maxDomains allows no further cluster");
  }

  @Test
  void theHeadOfAnAutoSplitGoesWhereItLeavesTheFewestParts() {
    Workload workload =
        hyperJob(
            "",
            replicated(
                "trainer",
                "splitPolicy: {mode: auto},",
                task("master", 1, 3),
                task("worker", 4, 4)));

    assertThat(place(workload, member("a", 8), member("b", 11), member("c", 4)))
        .isEqualTo("b:3 a:2");
  }

  @Test
  void anAutoSplitUsesAsFewMembersAsAnyWayCould() {
    Random random = new Random(1);
    for (int round = 0; round < 100; round++) {
      int[] free = random.ints(4, 0, 12).toArray();
      int pods = 1 + random.nextInt(14);
      int fewest =
          IntStream.range(1, 16)
              .filter(set ->
                  IntStream.range(0, 4).map(index -> (set >> index & 1) * (free[index] / 2)).sum()
                      >= pods)
              .map(Integer::bitCount)
              .min()
              .orElse(0);

      Outcome outcome =
          search(
              hyperJob(
                  "", replicated("trainer", "splitPolicy: {mode: auto},", task("worker", pods, 2))),
              Layout.Goal.START,
              IntStream.range(0, 4)
                  .mapToObj(index -> member("m" + index, free[index]))
                  .toArray(Candidate[]::new));

      List<Part> parts = outcome instanceof Outcome.Placed placed ? placed.parts() : List.of();
      assertThat(parts).as("%d pods in %s", pods, Arrays.toString(free)).hasSize(fewest);
      assertThat(parts.stream().mapToInt(part -> part.replicas().get("worker")).sum())
          .isEqualTo(fewest == 0 ? 0 : pods);
    }
  }

  @Test
  void aMemberKeepsOneJobWaitingAtATime() {
    Workload job = Samples.job("", task("worker", 4, 1));
    Candidate full = member("a", 0);
    assertThat(search(job, Layout.Goal.QUEUE, full)).isInstanceOf(Outcome.Placed.class);

    full.inquirer().noteQueued("other");

    assertThat(search(job, Layout.Goal.QUEUE, full)).isInstanceOf(Outcome.Refused.class);
    assertThat(search(job, Layout.Goal.EVER, full)).isInstanceOf(Outcome.Placed.class);
  }
}
