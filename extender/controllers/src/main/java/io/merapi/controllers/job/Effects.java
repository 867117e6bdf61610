package io.merapi.controllers.job;

import static java.util.Objects.requireNonNull;

import io.merapi.api.batch.JobPhase;
import io.merapi.api.batch.JobStatus;
import io.merapi.api.batch.TaskSpec;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.PodGroupStatus;
import io.merapi.controllers.base.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What it takes to make the cluster agree with a job's new status. */
final class Effects {
  private final Observation observed;
  private final Draft draft;
  private final JobStatus status;
  private final Roster roster;
  private final Ledger ledger;

  Effects(Observation observed, Draft draft, JobStatus status) {
    this.observed = observed;
    this.draft = draft;
    this.status = status;
    roster = draft.roster();
    ledger = draft.ledger();
  }

  List<Effect> clearing() {
    List<Effect> effects = new ArrayList<>();
    Optional.ofNullable(observed.command()).map(Effect.Delete::new).ifPresent(effects::add);
    Map<Member, Effect.Care> pods = new LinkedHashMap<>();
    observed.members().forEach(member -> careOf(member).ifPresent(care -> pods.put(member, care)));
    if (!pods.isEmpty()) {
      effects.add(new Effect.Tend(pods));
    }
    // A pod that outlives its group would be told that it has none.
    boolean stopped = !pods.containsValue(Effect.Care.DELETE) && observed.expected().isEmpty();
    if (stopped
        && observed.ownsGroup()
        && (!draft.isActive() || !ledger.retiredGroup().isEmpty())) {
      effects.add(new Effect.Delete(requireNonNull(observed.group())));
    }
    if (stopped
        && !draft.isActive()
        && status.controlledResources().keySet().stream().anyMatch(Ledger::isOfPlugins)) {
      effects.add(new Effect.Withdraw());
    }
    expiry()
        .ifPresent(time -> {
          if (time.isAfter(observed.now())) {
            draft.wakeAt(time);
          } else {
            effects.add(new Effect.Delete(observed.job()));
          }
        });
    return effects;
  }

  List<Effect> building() {
    if (!draft.isActive()
        || draft.phase() == JobPhase.RESTARTING
        || !observed.faults().isEmpty()
        || !Claims.awaited(observed).isEmpty()) {
      return List.of();
    }
    List<Effect> claims = Claims.effects(observed);
    if (!claims.isEmpty()) {
      return claims;
    }
    PodGroup group = observed.group();
    PodGroup wanted = JobGroup.wanted(observed, roster, ledger.timers());
    boolean usable =
        group != null && ledger.retiredGroup().isEmpty() && !group.isMarkedForDeletion();
    List<Slot> slots =
        usable && mayCreatePods(requireNonNull(group), wanted) ? slotsToFill() : List.of();

    List<Effect> effects = new ArrayList<>();
    String generation = String.valueOf(observed.job().getMetadata().getGeneration());
    // Also before each new pod, which could not start if someone had deleted the objects.
    if (!observed.spec().plugins().isEmpty()
        && (!slots.isEmpty()
            || !generation.equals(status.controlledResources().get(Ledger.PROVIDED)))) {
      effects.add(new Effect.Provide());
    }
    if (group == null) {
      effects.add(new Effect.CreateGroup(wanted));
    } else if (usable && observed.ownsGroup() && !JobGroup.patch(group, wanted).isEmpty()) {
      effects.add(new Effect.UpdateGroup(group, wanted));
    }
    if (group != null && !slots.isEmpty()) {
      effects.add(new Effect.CreatePods(slots, group.getMetadata().getName()));
    }
    return effects;
  }

  /**
   * The scheduler must know of a raised minimum before it sees the pods, or it could place a part
   * of them.
   */
  private boolean mayCreatePods(PodGroup group, PodGroup wanted) {
    PodGroupStatus.Phase phase = group.getStatus().phase();
    return phase != null
        && phase != PodGroupStatus.Phase.PENDING
        && (!observed.ownsGroup() || group.getSpec().minMember() >= wanted.getSpec().minMember());
  }

  /** Every task's minimum comes first, so that extra pods cannot use up the quota that it needs. */
  private List<Slot> slotsToFill() {
    Slots startable = Slots.NONE;
    Slots minimum = Slots.NONE;
    for (TaskSpec task : observed.spec().tasks()) {
      if (roster.mayStart(task)) {
        startable = startable.plus(Slots.of(task));
        minimum = minimum.plus(Slots.range(task.name(), 0, task.minimum()));
      }
    }
    Slots vacant = roster.vacant().within(startable);
    return Stream.concat(vacant.within(minimum).stream(), vacant.minus(minimum).stream()).toList();
  }

  private Optional<Effect.Care> careOf(Member member) {
    boolean surplus = observed.faults().isEmpty() && !roster.all().contains(member.slot());
    if (!member.terminating() && (surplus || ledger.doomed().contains(member.slot()))) {
      return Optional.of(Effect.Care.DELETE);
    }
    if (!member.terminating() && !draft.isActive() && !member.phase().ended()) {
      // A container that restarts in place has the logs that tell why the job failed.
      boolean evidence = draft.phase() == JobPhase.FAILED && member.restarts() > 0;
      return evidence
          ? Optional.of(Effect.Care.EXPIRE).filter(_ -> !member.expiring())
          : Optional.of(Effect.Care.DELETE);
    }
    boolean watched =
        draft.isActive() && !member.terminating() && member.phase() != Member.Phase.SUCCEEDED;
    return watched == member.tracked()
        ? Optional.empty()
        : Optional.of(watched ? Effect.Care.TRACK : Effect.Care.RELEASE);
  }

  private Optional<Instant> expiry() {
    Integer seconds = observed.spec().ttlSecondsAfterFinished();
    return seconds == null || !draft.phase().finished()
        ? Optional.empty()
        : Times.parse(status.state().lastTransitionTime()).map(end -> end.plusSeconds(seconds));
  }
}
