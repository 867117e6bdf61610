package io.merapi.engine.planner;

import io.merapi.engine.cluster.Cluster;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.Trial;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.gang.Quorum;
import io.merapi.engine.placement.Batch;
import io.merapi.engine.placement.Outcome;
import io.merapi.engine.placement.Placer;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.queue.Overrun;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.Policy;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One turn for one gang: it is admitted, and its minimum or one extra member is placed. */
final class Allocator {
  /** How a turn ended. */
  sealed interface Result {
    record Planned(List<Pod> pods, boolean isMinimum) implements Result {}

    record Waiting(Wait why) implements Result {}

    record Idle() implements Result {}
  }

  private final Cluster cluster;
  private final Placer placer;
  private final Admission admission;
  private final Policy policy;
  private final long now;

  Allocator(Cluster cluster, Placer placer, Admission admission, Policy policy, long now) {
    this.cluster = cluster;
    this.placer = placer;
    this.admission = admission;
    this.policy = policy;
    this.now = now;
  }

  Result takeTurn(Gang gang) {
    if (gang.live() > 0 && gang.phase() == GroupPhase.PENDING) {
      gang.setPhase(GroupPhase.INQUEUE);
    }
    if (gang.waiting().isEmpty() && gang.phase() != GroupPhase.PENDING) {
      return rest(gang);
    }
    Wait wait = admit(gang);
    if (wait != null) {
      return new Result.Waiting(wait);
    }
    if (gang.waiting().isEmpty()) {
      return rest(gang);
    }
    if (!policy.has(Policy.Feature.ALLOCATION)) {
      return new Result.Waiting(
          Wait.of(Reason.Cause.SET_UP, "the scheduler configuration has no allocate action"));
    }
    Queue queue = Objects.requireNonNull(gang.queue());
    Result result = place(gang, queue);
    if (result instanceof Result.Waiting && reconsiderRefusedNodes(gang)) {
      result = place(gang, queue);
    }
    // While the minimum is on its way, what the extra members lack is not why the gang waits.
    return result instanceof Result.Waiting && gang.hasPlans() && !gang.isWhole()
        ? rest(gang)
        : result;
  }

  private @Nullable Wait admit(Gang gang) {
    Wait wait = admission.checkSetUp(gang);
    if (wait == null && gang.phase() == GroupPhase.PENDING) {
      wait =
          policy.has(Policy.Feature.ADMISSION)
              ? admission.checkAdmission(gang, Objects.requireNonNull(gang.queue()))
              : null;
      if (wait == null) {
        gang.setPhase(GroupPhase.INQUEUE);
      }
    }
    return wait;
  }

  /** A gang with no member to place may still have something to say. */
  private static Result rest(Gang gang) {
    Wait wait = gang.isBroken() ? Roster.checkPresence(gang) : null;
    if (wait == null && gang.hasPlans()) {
      wait =
          gang.members().stream()
              .filter(member ->
                  member.progress() == Member.Progress.PLANNED
                      && member.membership().needsVolumes())
              .findFirst()
              .map(member ->
                  Wait.of(
                      Reason.Cause.VOLUMES,
                      "pod %s has a node, and waits for its volumes to be provisioned"
                          .formatted(member.pod().name())))
              .orElse(null);
    }
    return wait == null ? new Result.Idle() : new Result.Waiting(wait);
  }

  private Result place(Gang gang, Queue queue) {
    return gang.shortfall().isEmpty() ? placeExtra(gang, queue) : placeMinimum(gang, queue);
  }

  private Result placeMinimum(Gang gang, Queue queue) {
    List<Member> ready =
        gang.waiting().stream().filter(member -> member.hindrance(now) == null).toList();
    Wait wait = Roster.checkPresence(gang);
    wait = wait != null ? wait : Roster.checkReadiness(gang, ready, now);
    wait = wait != null || gang.hasStarted() ? wait : admission.checkStart(gang, queue);
    if (wait != null) {
      return new Result.Waiting(wait);
    }
    List<Batch> batches = Batch.group(ready);
    return switch (placeForGood(gang, queue, batches, gang.shortfall())) {
      case Outcome.Placed(List<Pod> pods) -> new Result.Planned(pods, true);
      case Outcome.Missed missed ->
          new Result.Waiting(waitAfter(missed, gang, batches, "the gang"));
    };
  }

  private Result placeExtra(Gang gang, Queue queue) {
    Map<Batch.Likeness, Wait> waits = new LinkedHashMap<>();
    for (Member member : gang.waiting()) {
      Batch.Likeness likeness = Batch.Likeness.of(member);
      if (member.hindrance(now) == null && !waits.containsKey(likeness)) {
        List<Batch> batches = Batch.group(List.of(member));
        switch (placeForGood(gang, queue, batches, Quorum.ONE)) {
          case Outcome.Placed(List<Pod> pods) -> {
            return new Result.Planned(pods, false);
          }
          case Outcome.Missed missed ->
              waits.put(likeness, waitAfter(missed, gang, batches, "an extra pod"));
        }
      }
    }
    if (waits.isEmpty()) {
      String hindrance = Objects.requireNonNull(gang.waiting().iterator().next().hindrance(now));
      return new Result.Waiting(Wait.of(Reason.Cause.HINDERED_MEMBER, hindrance));
    }
    return new Result.Waiting(combine(waits));
  }

  private Outcome placeForGood(Gang gang, Queue queue, List<Batch> batches, Quorum wanted) {
    try (Trial trial = new Trial(cluster)) {
      Outcome outcome = placer.place(trial, gang, queue, batches, wanted);
      trial.commit();
      return outcome;
    }
  }

  /** Extra members of different shapes wait for different things, and each is told its own. */
  private static Wait combine(Map<Batch.Likeness, Wait> waits) {
    Set<Trigger> triggers = new LinkedHashSet<>();
    waits.values().forEach(wait -> triggers.addAll(wait.triggers()));
    Map<Wait, String> messages = new HashMap<>();
    Function<Wait, String> messageOf =
        wait -> messages.computeIfAbsent(wait, _ -> wait.message().get());
    Wait first = waits.values().iterator().next();
    return new Wait(
        first.cause(),
        triggers,
        () -> messageOf.apply(first),
        member -> Optional.ofNullable(waits.get(Batch.Likeness.of(member))).map(messageOf));
  }

  private Wait waitAfter(Outcome.Missed missed, Gang gang, List<Batch> batches, String subject) {
    Set<Trigger> triggers = new LinkedHashSet<>();
    for (Overrun overrun : missed.overruns()) {
      triggers.add(
          new Trigger.Headroom(overrun.queue(), overrun.resource(), overrun.needed(), false));
    }
    List<Batch> homeless = missed.homeless();
    // With mixed members, more room can open a choice of them that is within the limit.
    if (homeless != null || batches.size() > 1) {
      triggers.addAll(Trigger.roomFor(batches));
    }
    if (homeless != null && gang.topology() != null && !gang.neededInOneDomain().isEmpty()) {
      triggers.add(new Trigger.AnyRoom());
    }
    return homeless == null
        ? new Wait(
            Reason.Cause.QUEUE_LIMIT,
            triggers,
            () -> missed.overruns().getFirst().describe(subject, cluster.resources()))
        : new Wait(Reason.Cause.NO_ROOM, triggers, () -> placer.explain(gang, homeless, subject));
  }

  /**
   * Gives refused nodes another chance, but only once the gang has failed without them: a refusal
   * that was due to the pod's peers would otherwise lead back to the same plan for ever.
   */
  private boolean reconsiderRefusedNodes(Gang gang) {
    boolean changed = false;
    for (Member member : gang.waiting()) {
      BitSet refused = member.pod().refusedNodes();
      if (!refused.isEmpty() && member.hindrance(now) == null) {
        int before = refused.cardinality();
        refused.andNot(member.setbacks().offeredAgain());
        member.setbacks().offeredAgain().clear();
        // A pod that needs its peers is offered nothing while it is alone.
        if (!member.pod().shape().prerequisites().isEmpty()) {
          refused.clear();
        }
        changed |= refused.cardinality() < before;
      }
    }
    return changed;
  }
}
