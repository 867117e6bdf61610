package io.merapi.controllers.flow;

import io.merapi.api.Fault;
import io.merapi.api.batch.JobSpec;
import io.merapi.api.flow.FlowNames;
import io.merapi.api.flow.JobFlow;
import io.merapi.api.flow.JobFlowSpec;
import io.merapi.api.flow.JobFlowSpec.Step;
import io.merapi.api.flow.Probe;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A flow's steps, branches and loops, and the order in which they can be settled. As in Volcano, a
 * step may be listed more than once. It then has all the dependencies of its entries.
 */
final class FlowGraph {
  private static final String NOT_A_DAG = "jobflow Flow is not DAG: ";

  private final List<Fault> faults = new ArrayList<>();
  private final Map<String, List<Step>> entries = new LinkedHashMap<>();
  private final Map<String, Loop> loopsByStep = new HashMap<>();
  private final Map<String, JobSpec> patches = new HashMap<>();
  private final List<Branch> branches;
  private final List<Loop> loops;
  private final List<List<String>> stages;

  FlowGraph(JobFlow flow) {
    List<Step> steps = flow.getSpec().flows();
    steps.forEach(step -> entries.computeIfAbsent(step.name(), _ -> new ArrayList<>()).add(step));
    for (int index = 0; index < steps.size(); index++) {
      checkTargets(steps.get(index), "spec.flows[%d].dependsOn.targets".formatted(index));
      notePatch(steps.get(index), "spec.flows[%d].patch".formatted(index));
    }
    var reader = new ControlReader(flow, entries.keySet(), faults::add);
    branches = reader.branches();
    loops = reader.loops();
    loops.forEach(loop -> loop.steps().forEach(step -> loopsByStep.put(step, loop)));
    stages = arrange();
  }

  /** Unless this is empty, the rest may be incomplete. */
  List<Fault> faults() {
    return faults;
  }

  /** Each is one step, or the steps of one loop, and needs only those before it. */
  List<List<String>> stages() {
    return stages;
  }

  boolean has(String step) {
    return entries.containsKey(step);
  }

  List<Loop> loops() {
    return loops;
  }

  Optional<Loop> loopOf(String step) {
    return Optional.ofNullable(loopsByStep.get(step));
  }

  List<Branch> branchesOn(String subject) {
    return branches.stream().filter(branch -> branch.subject().equals(subject)).toList();
  }

  List<Branch> branchesOver(String step) {
    return branches.stream().filter(branch -> branch.governs(step)).toList();
  }

  List<String> targets(String step) {
    return entriesOf(step).flatMap(entry -> entry.targets().stream()).distinct().toList();
  }

  List<Probe.Check> checks(String step) {
    return entriesOf(step)
        .flatMap(entry ->
            Optional.ofNullable(entry.dependsOn()).map(JobFlowSpec.DependsOn::probe).stream())
        .flatMap(probe -> probe.checks().stream())
        .toList();
  }

  Optional<JobSpec> patch(String step) {
    return Optional.ofNullable(patches.get(step));
  }

  private Stream<Step> entriesOf(String step) {
    return entries.getOrDefault(step, List.of()).stream();
  }

  private void checkTargets(Step step, String path) {
    for (int index = 0; index < step.targets().size(); index++) {
      String target = step.targets().get(index);
      if (!has(target)) {
        faults.add(
            new Fault(path + "[" + index + "]", NOT_A_DAG + "vertex is not defined: " + target));
      }
    }
  }

  private void notePatch(Step step, String path) {
    JobSpec patch = step.patch() == null ? null : step.patch().jobSpec();
    if (patch != null && !patch.equals(patches.computeIfAbsent(step.name(), _ -> patch))) {
      faults.add(
          new Fault(
              path,
              "an earlier entry of %s has another patch, and a step makes one job"
                  .formatted(step.name())));
    }
  }

  private List<List<String>> arrange() {
    Ordering steps = order(step -> step);
    if (!steps.cycle().isEmpty()) {
      faults.add(new Fault("spec.flows", NOT_A_DAG + String.join(" waits for ", steps.cycle())));
      return List.of();
    }
    // What is outside a loop waits for all of it, and all of it waits for what any step needs.
    Map<String, String> stageOf = new HashMap<>();
    for (Loop loop : loops) {
      String name = "the loop of " + loop.steps();
      loop.steps().forEach(step -> stageOf.put(step, name));
    }
    UnaryOperator<String> stage = step -> stageOf.getOrDefault(step, step);
    Ordering whole = order(stage);
    if (!whole.cycle().isEmpty()) {
      faults.add(
          new Fault(
              ControlReader.pathOf(FlowNames.LOOPS),
              NOT_A_DAG + String.join(" waits for ", whole.cycle())));
    }
    Map<String, List<String>> members =
        steps.order().stream().collect(Collectors.groupingBy(stage));
    return whole.order().stream().map(name -> members.getOrDefault(name, List.of())).toList();
  }

  private Ordering order(UnaryOperator<String> group) {
    Map<String, Set<String>> needs = new LinkedHashMap<>();
    for (String step : entries.keySet()) {
      String own = group.apply(step);
      Set<String> needed = needs.computeIfAbsent(own, _ -> new LinkedHashSet<>());
      Stream.concat(targets(step).stream(), branchesOver(step).stream().map(Branch::subject))
          .filter(this::has)
          .map(group)
          .filter(other -> own.equals(step) || !other.equals(own))
          .forEach(needed::add);
    }
    return Ordering.of(needs);
  }
}
