package io.merapi.controllers.flow;

import static java.util.Objects.requireNonNull;

import io.merapi.controllers.flow.Standing.Ended;
import io.merapi.controllers.flow.Standing.Live;
import io.merapi.controllers.flow.Standing.Unmade;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Works out where each step stands, and whether the flow has failed. It follows from the record of
 * the jobs alone, so a choice of branch or a count of rounds needs no memory of its own.
 */
final class Progress {
  private final FlowGraph graph;
  private final Function<Run, Optional<Standing>> made;
  private final Probing probing;
  private final Map<Run, Standing> runs = new LinkedHashMap<>();
  private final List<String> failures = new ArrayList<>();

  /** As others see each step: in a loop by this round, and from outside it only once it is over. */
  private final Map<String, Standing> visible = new HashMap<>();

  /** Says whether a step may start though some of its targets still run. */
  @FunctionalInterface
  interface Probing {
    boolean passes(String step, Map<String, Standing> targets);
  }

  /** {@code made} gives the standing of each run that has a job. */
  Progress(FlowGraph graph, Function<Run, Optional<Standing>> made, Probing probing) {
    this.graph = graph;
    this.made = made;
    this.probing = probing;
    for (List<String> stage : graph.stages()) {
      graph
          .loopOf(stage.getFirst())
          .ifPresentOrElse(loop -> settleLoop(loop, stage), () -> settleStep(stage.getFirst()));
    }
  }

  /** Every step, and every round that has begun. */
  Map<Run, Standing> runs() {
    return runs;
  }

  /** Why the flow has failed, if it has. */
  List<String> failures() {
    return failures;
  }

  private void settleStep(String step) {
    Run run = new Run(step, 1);
    settle(run);
    failureOf(step)
        .filter(outcome -> !isHandled(step, outcome, _ -> true))
        .ifPresent(outcome -> fail(run, outcome));
  }

  private void settleLoop(Loop loop, List<String> steps) {
    for (int round = 1; round <= loop.maxRounds(); round++) {
      for (String step : steps) {
        settle(new Run(step, round));
      }
      boolean broken = breaks(loop, round);
      if (!steps.stream().map(this::standingOf).allMatch(Standing::isSettled)) {
        steps.forEach(step -> visible.put(step, Unmade.WAITING));
        return;
      }
      if (broken
          || reachedGoal(loop)
          || steps.stream().allMatch(step -> standingOf(step) == Unmade.SKIPPED)) {
        return;
      }
    }
    Loop.Goal goal = loop.until();
    if (goal != null
        && outcomeOf(goal.step())
            .filter(outcome ->
                isHandled(
                    goal.step(), outcome, arm -> arm.steps().isEmpty() || !staysIn(loop, arm)))
            .isEmpty()) {
      failures.add(
          "Step %s did not meet its loop's condition in %d rounds"
              .formatted(goal.step(), loop.maxRounds()));
    }
  }

  /**
   * A failure ends the loop, unless the loop's own condition or a branch within it deals with it.
   */
  private boolean breaks(Loop loop, int round) {
    boolean broken = false;
    for (String step : loop.steps()) {
      Optional<Outcome> failure =
          failureOf(step)
              .filter(outcome ->
                  !loop.judges(step) && !isHandled(step, outcome, arm -> staysIn(loop, arm)));
      broken |= failure.isPresent();
      failure
          .filter(outcome -> !isHandled(step, outcome, _ -> true))
          .ifPresent(outcome -> fail(new Run(step, round), outcome));
    }
    return broken;
  }

  private boolean reachedGoal(Loop loop) {
    Loop.Goal goal = loop.until();
    return goal != null && outcomeOf(goal.step()).filter(goal.criterion()::matches).isPresent();
  }

  private void settle(Run run) {
    Standing standing = made.apply(run).orElseGet(() -> await(run.step()));
    runs.put(run, standing);
    visible.put(run.step(), standing);
  }

  private Standing await(String step) {
    Set<String> judged = new HashSet<>();
    boolean undecided = false;
    for (Branch branch : graph.branchesOver(step)) {
      if (!standingOf(branch.subject()).isSettled()) {
        undecided = true;
      } else if (outcomeOf(branch.subject())
          .flatMap(branch::choose)
          .filter(arm -> arm.steps().contains(step))
          .isEmpty()) {
        return Unmade.SKIPPED;
      }
      judged.add(branch.subject());
    }
    Map<String, Standing> targets = new LinkedHashMap<>();
    graph.targets(step).forEach(target -> targets.put(target, standingOf(target)));
    if (targets.keySet().stream()
            .anyMatch(target -> failureOf(target).isPresent() && !judged.contains(target))
        || (!targets.isEmpty() && targets.values().stream().allMatch(Unmade.SKIPPED::equals))) {
      return Unmade.SKIPPED;
    }
    if (undecided
        || !targets.values().stream()
            .allMatch(target -> target.isSettled() || target instanceof Live)) {
      return Unmade.WAITING;
    }
    return targets.values().stream().allMatch(Standing::isSettled) || probing.passes(step, targets)
        ? Unmade.READY
        : Unmade.WAITING;
  }

  private boolean isHandled(String step, Outcome outcome, Predicate<Branch.Arm> counts) {
    return graph.branchesOn(step).stream()
        .anyMatch(branch -> branch.choose(outcome).filter(counts).isPresent());
  }

  private static boolean staysIn(Loop loop, Branch.Arm arm) {
    return loop.steps().containsAll(arm.steps());
  }

  private void fail(Run run, Outcome outcome) {
    failures.add(
        "The job of step %s%s is %s"
            .formatted(
                run.step(),
                run.round() > 1 ? ", round " + run.round() + "," : "",
                outcome.phase()));
  }

  private Standing standingOf(String step) {
    return requireNonNull(visible.get(step));
  }

  private Optional<Outcome> outcomeOf(String step) {
    return standingOf(step) instanceof Ended(Outcome outcome)
        ? Optional.of(outcome)
        : Optional.empty();
  }

  private Optional<Outcome> failureOf(String step) {
    return outcomeOf(step).filter(outcome -> !outcome.completed());
  }
}
