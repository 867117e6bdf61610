package io.merapi.engine.inquiry;

import io.merapi.engine.protocol.Candidate;
import io.merapi.engine.protocol.Explanation;
import io.merapi.engine.protocol.Obstacles;
import io.merapi.engine.protocol.Prospect;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.Resources;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;

/**
 * Finds the changes that would each start a waiting gang, by trying them out one by one. It holds
 * no state of the engine, so it may run on any thread and let the engine work between its
 * questions.
 */
public final class Remedies {
  /** Puts a question to the engine. */
  @FunctionalInterface
  public interface Trier {
    Prospect tryOut(Candidate variant, boolean mayEvict);
  }

  private static final long MINUTE = 60_000;
  private static final int MOST_WAIVERS = 3;

  /** A request is searched in no finer steps than so many. */
  private static final int STEPS_OF_A_REQUEST = 256;

  /** From 0, how much is given up: a fraction where something is cut or raised. */
  private record Remedy(double size, String words) {}

  private static final double SIZE_OF_AN_ESTIMATE = 0;
  private static final double SIZE_OF_A_TIER = 0.1;
  private static final double SIZE_OF_A_WAIVER = 0.6;
  private static final double SIZE_OF_A_PRIORITY = 2;
  private static final double SIZE_OF_AN_ENDING = 3;

  private final Candidate waiting;
  private final Obstacles obstacles;
  private final Trier trial;
  private final List<Remedy> found = new ArrayList<>();

  private Remedies(Candidate waiting, Obstacles obstacles, Trier trial) {
    this.waiting = waiting;
    this.obstacles = obstacles;
    this.trial = trial;
  }

  /** As imperatives, the smallest change first. */
  public static List<String> of(Explanation explanation, Trier trial) {
    Obstacles obstacles = explanation.obstacles();
    if (obstacles == null) {
      return List.of();
    }
    Remedies remedies = new Remedies(explanation.waiting(), obstacles, trial);
    remedies.raiseLimits();
    remedies.endPods(explanation.booking() != null);
    // A gang that runs in part cannot be submitted in another form.
    if (explanation.podsByNode().isEmpty() && explanation.turn() != null) {
      remedies.giveAnEstimate();
      remedies.allowAHigherTier();
      remedies.waiveRules();
      remedies.askForFewerPods();
      remedies.askForLess();
      remedies.raiseThePriority();
    }
    return remedies.found.stream()
        .sorted(Comparator.comparingDouble(Remedy::size))
        .map(Remedy::words)
        .toList();
  }

  private void raiseLimits() {
    List<Obstacles.Limit> raises = obstacles.raises();
    if (!raises.isEmpty()) {
      add(
          raises.stream()
              .mapToDouble(each -> (double) (each.needed() - each.available()) / each.needed())
              .max()
              .orElseThrow(),
          raises.stream()
              .map(each ->
                  "queue %s's capability for %s from %s to %s"
                      .formatted(
                          each.name(),
                          each.resource(),
                          Resources.format(each.resource(), each.size()),
                          Resources.format(
                              each.resource(), each.size() + each.needed() - each.available())))
              .collect(Collectors.joining(", and ", "raise ", "")));
    }
  }

  private void endPods(boolean isItsTurn) {
    Obstacles.Relief relief = obstacles.relief();
    if (relief != null && relief.pods() > 0) {
      add(
          SIZE_OF_AN_ENDING,
          "wait for %sthe end of %s in its way, of %s"
              .formatted(
                  isItsTurn ? "" : "its turn, and for ",
                  count(relief.pods(), "pod"),
                  count(relief.gangs(), "gang")));
    }
  }

  private void giveAnEstimate() {
    long minutes = Objects.requireNonNullElse(obstacles.lendableFor(), 0L) / MINUTE;
    if (minutes > 0 && starts(Variants.estimated(waiting, minutes * MINUTE))) {
      add(
          SIZE_OF_AN_ESTIMATE,
          "give it a running estimate of at most %dm, if it will end in that time"
              .formatted(minutes));
    }
  }

  private void allowAHigherTier() {
    obstacles.higherTiers().stream()
        .filter(tier -> starts(Variants.withinTier(waiting, tier)))
        .findFirst()
        .ifPresent(tier -> add(SIZE_OF_A_TIER, "raise its highestTierAllowed to " + tier));
  }

  private void waiveRules() {
    obstacles.nodes().waivable().stream()
        .limit(MOST_WAIVERS)
        .filter(objection -> starts(Variants.waiving(waiting, objection)))
        .findFirst()
        .ifPresent(objection -> add(SIZE_OF_A_WAIVER, "let it use the nodes with " + objection));
  }

  private void askForFewerPods() {
    int wanted = Math.min(waiting.group().minMember(), waiting.pods().size());
    long most =
        waiting.group().subGroups().isEmpty()
            ? greatestBelow(wanted, pods -> starts(Variants.cutTo(waiting, (int) pods)))
            : 0;
    if (most > 0) {
      add(
          1 - (double) most / wanted,
          "lower its minimum from %d pods to %d%s"
              .formatted(
                  wanted, most, isBoundOtherwise() ? ", and its other minimums with it" : ""));
    }
  }

  /** A Job's controller works its minResources out anew. */
  private boolean isBoundOtherwise() {
    GroupSpec group = waiting.group();
    return !group.minTaskMember().isEmpty()
        || (group.blueprint() == null && !group.minResources().amounts().isEmpty());
  }

  /** Shares of cards and claims are more than their amounts, and so are not cut. */
  private void askForLess() {
    Obstacles.Limit limit = obstacles.limit();
    if (limit == null
        || waiting.pods().stream()
            .anyMatch(pod ->
                !pod.shape().cards().isEmpty()
                    || !pod.shape().claims().isEmpty()
                    || !pod.shape().numa().isEmpty())) {
      return;
    }
    String resource = limit.resource();
    long asked =
        waiting.pods().stream()
            .mapToLong(pod -> pod.shape().request().amounts().getOrDefault(resource, 0L))
            .max()
            .orElse(0);
    long step =
        resource.equals(Resources.CPU)
            ? Math.max(100, asked / STEPS_OF_A_REQUEST / 1_000 * 1_000)
            : Math.max(1, Long.highestOneBit(asked / STEPS_OF_A_REQUEST));
    long most =
        step
            * greatestBelow(
                Math.ceilDiv(asked, step),
                steps -> starts(Variants.asking(waiting, resource, steps * step)));
    if (most > 0) {
      add(
          1 - (double) most / asked,
          "ask for %s %s in a pod, not %s"
              .formatted(
                  Resources.format(resource, most), resource, Resources.format(resource, asked)));
    }
  }

  private void raiseThePriority() {
    for (int priority : obstacles.higherPriorities()) {
      if (trial.tryOut(Variants.withPriority(waiting, priority), true)
          instanceof Prospect.Starts start) {
        String cost =
            start.victims().isEmpty()
                ? ""
                : ", and so evict " + count(start.victims().size(), "pod");
        add(SIZE_OF_A_PRIORITY, "give it a priority of at least %d%s".formatted(priority, cost));
        return;
      }
    }
  }

  /** The greatest number below the bound that passes, or 0. All below one that passes must. */
  private static long greatestBelow(long bound, LongPredicate passes) {
    long low = 0;
    for (long high = bound; high - low > 1; ) {
      long middle = (low + high) / 2;
      if (passes.test(middle)) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Only the remedy that says so is at the cost of others. */
  private boolean starts(Candidate variant) {
    return trial.tryOut(variant, false) instanceof Prospect.Starts;
  }

  private void add(double size, String words) {
    found.add(new Remedy(size, words));
  }

  private static String count(int number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }
}
