package io.merapi.controllers.job;

import static java.util.Objects.requireNonNull;

import io.merapi.api.batch.JobSpec;
import io.merapi.api.batch.TaskSpec;
import java.util.List;
import java.util.stream.Stream;

/** Who is in each of a job's slots, given what the job remembers. */
final class Roster {
  private final JobSpec spec;
  private final List<Member> members;
  private final Slots all;
  private final Slots occupied;
  private final Slots succeeded;
  private final Slots doomed;
  private final List<Member> standing;

  Roster(Observation observed, Slots succeeded, Slots doomed) {
    this.succeeded = succeeded;
    this.doomed = doomed;
    spec = observed.spec();
    members = observed.members();
    all = Slots.of(spec);
    occupied = slotsOf(members.stream()).plus(observed.expected());
    standing =
        members.stream().filter(member -> isCurrent(member) && !member.terminating()).toList();
  }

  static Slots slotsOf(Stream<Member> members) {
    return Slots.of(members.map(Member::slot));
  }

  Slots all() {
    return all;
  }

  /** Those that have a pod, in whatever state, or are about to. */
  Slots occupied() {
    return occupied;
  }

  Slots succeeded() {
    return succeeded;
  }

  /** Those that need a new pod, and can have it. */
  Slots vacant() {
    return all.minus(occupied).minus(succeeded);
  }

  /** The pods that are wanted and whose work is not done, failed ones too. */
  List<Member> standing() {
    return standing;
  }

  Slots standingIn(Member.Phase phase) {
    return slotsOf(standing.stream().filter(member -> member.phase() == phase));
  }

  /** Those that cannot have a new pod until the old one is gone. */
  Slots blocked() {
    return slotsOf(members.stream().filter(this::isLeaving)).plus(doomed).within(all);
  }

  /** The job has a use for its slot, and does not mean to replace it. */
  boolean isCurrent(Member member) {
    return all.contains(member.slot())
        && !doomed.contains(member.slot())
        && !succeeded.contains(member.slot());
  }

  boolean isLeaving(Member member) {
    return !succeeded.contains(member.slot()) && (member.terminating() || !isCurrent(member));
  }

  /** Whether the tasks that this one depends on are ready now. */
  boolean mayStart(TaskSpec task) {
    return task.dependsOn() == null
        || dependenciesHold(task, slotsOf(standing.stream().filter(Member::ready)).plus(succeeded));
  }

  /** The vacant slots that will never get a pod, unless one that failed is replaced. */
  Slots stranded() {
    Slots good = all.minus(standingIn(Member.Phase.FAILED));
    Slots stranded = Slots.NONE;
    // A task can be stranded by another that is.
    while (true) {
      Slots remaining = good.minus(stranded);
      Slots next =
          vacant()
              .within(
                  spec.tasks().stream()
                      .filter(
                          task -> task.dependsOn() != null && !dependenciesHold(task, remaining))
                      .map(Slots::of)
                      .reduce(Slots.NONE, Slots::plus));
      if (next.equals(stranded)) {
        return stranded;
      }
      stranded = next;
    }
  }

  private boolean dependenciesHold(TaskSpec task, Slots good) {
    TaskSpec.DependsOn dependsOn = requireNonNull(task.dependsOn());
    List<Boolean> verdicts =
        dependsOn.name().stream()
            .flatMap(name -> spec.task(name).stream())
            .map(other -> good.countIn(other) >= other.minimum())
            .toList();
    return !verdicts.contains(false) || (dependsOn.anySuffices() && verdicts.contains(true));
  }
}
