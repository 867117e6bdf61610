package io.merapi.controllers.flow;

import io.merapi.api.Fault;
import io.merapi.api.Metadata;
import io.merapi.api.flow.FlowNames;
import io.merapi.api.flow.JobFlow;
import io.merapi.api.flow.JobFlowSpec.Step;
import io.merapi.api.flow.JobFlowStatus;
import io.merapi.api.flow.Probe;
import io.merapi.api.schema.Absent;
import io.merapi.api.schema.ObjectName;
import io.merapi.controllers.owner.JobOwner;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What makes a JobFlow, a change to it, or its deletion unacceptable. */
public final class JobFlowRules {
  /** A job's name is the value of a label on its pods. */
  private static final int LONGEST_JOB_NAME = 63;

  /** The status remembers every job, and must fit the API server's limit for one object. */
  private static final int MOST_JOBS = 1000;

  private static final int MOST_JOBS_IN_LOOPS = 500;

  private static final Pattern TEMPLATE_NAME = Pattern.compile(ObjectName.PATTERN);

  private JobFlowRules() {}

  /** The templates are not looked at: they may be made later, and are checked on their own. */
  public static List<Fault> faults(JobFlow flow) {
    return faults(flow, new FlowGraph(flow));
  }

  /**
   * Only what is wrong with the change itself: {@link #faults} has the rest. A flow that has faults
   * is at a standstill, and may be mended.
   */
  public static List<Fault> updateFaults(JobFlow before, JobFlow after) {
    if (!isUnderWay(before)) {
      return List.of();
    }
    List<String> changed = new ArrayList<>();
    if (!before.getSpec().flows().equals(after.getSpec().flows())) {
      changed.add("spec.flows");
    }
    Stream.of(FlowNames.BRANCHES, FlowNames.LOOPS)
        .filter(name -> !Metadata.annotation(before, name).equals(Metadata.annotation(after, name)))
        .forEach(name -> changed.add(ControlReader.pathOf(name)));
    return changed.isEmpty() || !faults(before).isEmpty()
        ? List.of()
        : changed.stream()
            .map(path -> new Fault(path, "cannot be changed while the flow runs"))
            .toList();
  }

  /**
   * A flow that has an owner is left to it. One that is stuck with no job running has nothing to
   * lose. A flow in a namespace that is being deleted soon is, so that deletion cannot hang here.
   */
  public static List<Fault> deletionFaults(JobFlow flow) {
    boolean stuck =
        FlowStatuses.unfinishedJobs(flow.getStatus()).isEmpty()
            && Metadata.annotation(flow, JobOwner.MESSAGE).isPresent();
    if (!isUnderWay(flow)
        || stuck
        || flow.isMarkedForDeletion()
        || !Absent.asEmpty(flow.getMetadata().getOwnerReferences()).isEmpty()
        || Metadata.annotation(flow, FlowNames.ALLOW_DELETION)
            .filter("true"::equalsIgnoreCase)
            .isPresent()) {
      return List.of();
    }
    return List.of(
        new Fault(
            ControlReader.pathOf(FlowNames.ALLOW_DELETION),
            "the flow is running, and its jobs would be deleted with it. If that is meant, first run: kubectl annotate jobflow %s -n %s %s=true"
                .formatted(
                    flow.getMetadata().getName(),
                    flow.getMetadata().getNamespace(),
                    FlowNames.ALLOW_DELETION)));
  }

  static List<Fault> faults(JobFlow flow, FlowGraph graph) {
    List<Fault> faults = new ArrayList<>(graph.faults());
    List<Step> steps = flow.getSpec().flows();
    for (int index = 0; index < steps.size(); index++) {
      Step step = steps.get(index);
      String path = "spec.flows[" + index + "]";
      nameFault(flow, graph, step.name())
          .ifPresent(message -> faults.add(new Fault(path + ".name", message)));
      if (step.dependsOn() != null && step.dependsOn().probe() != null) {
        Probe probe = step.dependsOn().probe();
        faults.addAll(ProbeRules.faults(probe, path + ".dependsOn.probe"));
        if (!probe.checks().isEmpty() && step.targets().isEmpty()) {
          faults.add(new Fault(path + ".dependsOn.targets", "must name the step that is probed"));
        }
      }
    }
    int looped =
        graph.loops().stream().mapToInt(loop -> loop.steps().size() * loop.maxRounds()).sum();
    if (looped > MOST_JOBS_IN_LOOPS) {
      faults.add(
          new Fault(
              ControlReader.pathOf(FlowNames.LOOPS),
              "the loops could make %d jobs, and the limit is %d"
                  .formatted(looped, MOST_JOBS_IN_LOOPS)));
    }
    long jobs =
        looped
            + steps.stream()
                .map(Step::name)
                .distinct()
                .filter(step -> graph.loopOf(step).isEmpty())
                .count();
    if (jobs > MOST_JOBS) {
      faults.add(
          new Fault(
              "spec.flows",
              "the flow could make %d jobs, and its status has room for %d"
                  .formatted(jobs, MOST_JOBS)));
    }
    return faults;
  }

  private static Optional<String> nameFault(JobFlow flow, FlowGraph graph, String step) {
    int rounds = graph.loopOf(step).map(Loop::maxRounds).orElse(1);
    String longest = new Run(step, rounds).jobName(flow);
    if (longest.length() > LONGEST_JOB_NAME) {
      return Optional.of(
          "the name of its job, %s, must be no more than %d characters"
              .formatted(longest, LONGEST_JOB_NAME));
    }
    if (!TEMPLATE_NAME.matcher(step).matches()) {
      return Optional.of("\"%s\" cannot be the name of a JobTemplate".formatted(step));
    }
    return IntStream.rangeClosed(2, rounds)
        .mapToObj(round -> new Run(step, round).suffix())
        .filter(graph::has)
        .findFirst()
        .map(other ->
            "the job of one of its rounds would have the same name as that of the step " + other);
  }

  private static boolean isUnderWay(JobFlow flow) {
    JobFlowStatus status = flow.getStatus();
    return !status.phase().finished()
        && (status.phase() == JobFlowStatus.Phase.RUNNING
            || !status.jobStatusList().isEmpty()
            || !FlowStatuses.unfinishedJobs(status).isEmpty());
  }
}
