package io.merapi.controllers.job;

import io.fabric8.kubernetes.api.model.LabelSelectorBuilder;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobEvent;
import io.merapi.api.batch.JobNames;
import io.merapi.api.batch.JobSpec;
import io.merapi.api.batch.TaskSpec;
import io.merapi.api.hub.HubNames;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.PodGroupSpec;
import io.merapi.api.scheduling.SubGroupPolicy;
import io.merapi.kube.MergePatch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The PodGroup that a job should have. Its minimums leave out the pods that the scheduler will not
 * be given, or it would wait for them for ever.
 */
final class JobGroup {
  /** These are about the job itself, or are the scheduler's to write. */
  private static final Set<String> NOT_INHERITED =
      Set.of(
          "kubectl.kubernetes.io/last-applied-configuration",
          Names.AUTOMATIC_GROUP,
          Names.LAST_EVICTED,
          Names.RESERVED_NODES,
          Names.ESTIMATED_START);

  private final Observation observed;
  private final JobSpec spec;

  /** Succeeded, and deleted since. */
  private final Slots done;

  /** Not created, for the sake of {@code dependsOn}. */
  private final Slots held;

  /** Failed, and not being replaced. */
  private final Slots lost;

  private JobGroup(Observation observed, Roster roster, List<Trigger> timers) {
    this.observed = observed;
    spec = observed.spec();
    done =
        roster
            .succeeded()
            .minus(
                Roster.slotsOf(
                    observed.members().stream().filter(member -> !member.terminating())));
    held =
        roster
            .vacant()
            .within(
                spec.tasks().stream()
                    .filter(task -> !roster.mayStart(task))
                    .map(Slots::of)
                    .reduce(Slots.NONE, Slots::plus));
    Slots timed =
        timers.stream()
            .filter(timer -> timer.event() == JobEvent.POD_FAILED && timer.action().restarts())
            .map(Trigger::slots)
            .reduce(Slots.NONE, Slots::plus);
    lost = roster.standingIn(Member.Phase.FAILED).minus(timed);
  }

  static PodGroup wanted(Observation observed, Roster roster, List<Trigger> timers) {
    return new JobGroup(observed, roster, timers).build();
  }

  /**
   * It leaves the queue alone, which admission may have chosen, and the metadata that others added.
   */
  static MergePatch<PodGroup> patch(PodGroup group, PodGroup wanted) {
    PodGroupSpec from = group.getSpec();
    PodGroupSpec to = wanted.getSpec();
    return MergePatch.of(group)
        .change(
            from,
            new PodGroupSpec(
                to.minMember(),
                to.minTaskMember(),
                to.minResources(),
                from.queue(),
                to.priorityClassName(),
                to.networkTopology(),
                to.subGroupPolicy()),
            "spec")
        .change(
            Metadata.labels(group),
            overlay(Metadata.labels(group), Metadata.labels(wanted)),
            "metadata",
            "labels")
        .change(
            Metadata.annotations(group),
            overlay(Metadata.annotations(group), Metadata.annotations(wanted)),
            "metadata",
            "annotations");
  }

  private static Map<String, String> overlay(Map<String, String> below, Map<String, String> above) {
    Map<String, String> result = new HashMap<>(below);
    result.remove(Names.WAITING_HINT);
    result.remove(HubNames.HELD_UNTIL);
    result.putAll(above);
    return result;
  }

  private PodGroup build() {
    Job job = observed.job();
    Map<String, String> annotations = new HashMap<>(Metadata.annotations(job));
    annotations.keySet().removeAll(NOT_INHERITED);
    if (spec.runningEstimate() != null) {
      annotations.put(Names.RUNNING_ESTIMATE, spec.runningEstimate());
    }
    Optional.ofNullable(observed.setback())
        .filter(setback -> setback.reason().equals(Note.FAILED_CREATE))
        .ifPresent(refusal -> annotations.put(Names.WAITING_HINT, refusal.message()));
    PodGroup group = new PodGroup();
    group.setMetadata(
        new ObjectMetaBuilder()
            .withNamespace(job.getMetadata().getNamespace())
            .withName(JobNames.podGroup(job))
            .withLabels(Metadata.labels(job))
            .withAnnotations(annotations)
            .withOwnerReferences(job.asOwner())
            .build());
    group.setSpec(
        new PodGroupSpec(
            minMember(),
            spec.tasks().stream().collect(Collectors.toMap(TaskSpec::name, this::minimumOf)),
            minResources(),
            spec.queue(),
            spec.priorityClassName(),
            spec.networkTopology(),
            spec.tasks().stream().flatMap(task -> subGroupsOf(task).stream()).toList()));
    return group;
  }

  private int minMember() {
    long supply = spec.tasks().stream().mapToLong(this::supplyOf).sum();
    long wanted = (long) spec.minAvailable() - done.size();
    if (spec.minAvailable() >= spec.sumOfTaskMinimums()) {
      long beyondTasks = spec.minAvailable() - spec.sumOfTaskMinimums();
      wanted =
          Math.min(
              spec.minAvailable(),
              spec.tasks().stream().mapToLong(this::minimumOf).sum()
                  + Math.max(0, beyondTasks - surplusDone()));
    }
    return (int) Math.min(supply, Math.max(wanted, Math.min(1, spec.minAvailable())));
  }

  private int surplusDone() {
    return spec.tasks().stream()
        .mapToInt(task -> Math.max(0, done.countIn(task) - task.minimum()))
        .sum();
  }

  private int minimumOf(TaskSpec task) {
    return Math.clamp(task.minimum() - done.countIn(task), 0, supplyOf(task));
  }

  private int supplyOf(TaskSpec task) {
    return task.replicas() - done.countIn(task) - held.countIn(task) - lost.countIn(task);
  }

  /**
   * The tasks' own minimums come first, then further pods. Held pods count, so their room in the
   * queue is kept.
   */
  private Map<String, String> minResources() {
    Map<String, Long> total = new TreeMap<>();
    long left = Math.max(0, spec.minAvailable() - done.size());
    for (boolean beyondMinimum : List.of(false, true)) {
      for (TaskNeeds needs : observed.needs()) {
        TaskSpec task = needs.task();
        int possible = supplyOf(task) + held.countIn(task);
        int minimum = Math.clamp(task.minimum() - done.countIn(task), 0, possible);
        long count = Math.min(left, beyondMinimum ? possible - minimum : minimum);
        if (count > 0) {
          needs
              .amounts()
              .forEach(
                  (name, amount) -> total.merge(name, saturated(amount, count), JobGroup::sum));
          left -= count;
        }
      }
    }
    return total.entrySet().stream()
        .collect(
            Collectors.toMap(
                Map.Entry::getKey, entry -> TaskNeeds.format(entry.getKey(), entry.getValue())));
  }

  private static long saturated(long amount, long count) {
    return amount > Long.MAX_VALUE / count ? Long.MAX_VALUE : amount * count;
  }

  private static long sum(long one, long other) {
    return one > Long.MAX_VALUE - other ? Long.MAX_VALUE : one + other;
  }

  /**
   * A partition that has lost a pod for good can never be whole again, but its pods still keep
   * together.
   */
  private Optional<SubGroupPolicy> subGroupsOf(TaskSpec task) {
    boolean whole = supplyOf(task) == task.replicas();
    return Optional.ofNullable(task.partitionPolicy())
        .map(partitions ->
            new SubGroupPolicy(
                task.name(),
                done.countIn(task) + lost.countIn(task) == 0 ? partitions.partitionSize() : 1,
                whole ? partitions.minPartitions() : 0,
                new LabelSelectorBuilder().addToMatchLabels(Names.TASK_SPEC, task.name()).build(),
                List.of(JobNames.PARTITION_ID),
                partitions.networkTopology()));
  }
}
