package io.merapi.engine.planner;

import io.merapi.engine.clearing.Goal;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.placement.Batch;
import io.merapi.engine.placement.Outcome;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.reservation.Reservation;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.ResourceIndex;
import io.merapi.engine.state.State;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Turns a failed attempt to place into words, and into what could make the next one succeed. */
final class Misses {
  private final State state;

  Misses(State state) {
    this.state = state;
  }

  Wait after(Outcome.Missed missed, Goal goal) {
    Gang gang = goal.gang();
    Set<Trigger> triggers = new LinkedHashSet<>();
    missed
        .overruns()
        .forEach(overrun ->
            triggers.add(
                new Trigger.Headroom(state.queues(), goal.queue(), overrun.demand(), false)));
    List<Batch> homeless = missed.homeless();
    // With mixed members, more room can open a choice of them that is within the limit.
    if (homeless != null || goal.batches().size() > 1) {
      triggers.addAll(Trigger.roomFor(goal.batches()));
    }
    if (goal.batches().stream()
            .anyMatch(batch ->
                batch.sample().meetsLimitsByNode() || batch.sample().shape().claimsBeyondItsNode())
        || (homeless != null && gang.topology() != null && !gang.neededInOneDomain().isEmpty())) {
      triggers.add(new Trigger.AnyRoom());
    }
    return homeless == null
        ? new Wait(
            Reason.Cause.QUEUE_LIMIT,
            triggers,
            () ->
                missed.overruns().getFirst().describe(subjectOf(goal), state.cluster().resources()))
        : new Wait(
            Reason.Cause.NO_ROOM,
            triggers,
            () -> state.placer().explain(gang, homeless, subjectOf(goal)));
  }

  Wait behind(Reservation reservation, Goal goal) {
    return new Wait(
        Reason.Cause.OUT_OF_TURN,
        Set.of(new Trigger.AnyChange()),
        () ->
            "%s needs %s, but what is free is %s %s%s"
                .formatted(
                    subjectOf(goal),
                    describe(goal.demand()),
                    reservation.isClaim() ? "being cleared for" : "reserved for",
                    reservation.gang().title(),
                    reservation.isClaim() ? "" : whyItCannotBorrow(goal)));
  }

  private static String whyItCannotBorrow(Goal goal) {
    return goal.estimate() == null
        ? ", and it has no running estimate to borrow that by"
        : ", and it is not known to end before that gang can start";
  }

  /** Surplus members of different shapes wait for different things, and each is told its own. */
  static Wait combine(Map<List<Batch.Likeness>, Wait> waits, Surplus surplus) {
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
        member -> {
          List<Member> unit = surplus.unitOf(member);
          return Optional.ofNullable(
                  unit.isEmpty() ? surplus.whyNot(member) : waits.get(surplus.kindOf(unit)))
              .map(messageOf);
        },
        () -> false);
  }

  private String describe(Amounts demand) {
    ResourceIndex resources = state.cluster().resources();
    int resource = state.shares().dominantResource(demand);
    return resource < 0
        ? "a node"
        : resources.format(resource, demand.get(resource)) + " " + resources.nameOf(resource);
  }

  private static String subjectOf(Goal goal) {
    if (!goal.isSurplus()) {
      return "the gang";
    }
    return goal.members().size() > 1 ? "an extra subgroup" : "an extra pod";
  }
}
