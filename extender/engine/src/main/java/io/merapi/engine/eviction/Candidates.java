package io.merapi.engine.eviction;

import io.merapi.engine.clearing.Goal;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Headcount;
import io.merapi.engine.gang.Member;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.state.State;
import io.merapi.engine.time.Alarm;
import io.merapi.engine.time.Timing;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lists the victims that one goal could take, each if it were the only one. */
final class Candidates {
  /** Even a pod that has only just started costs its start-up. */
  private static final long LEAST_TIME_LOST = 60_000;

  private final State state;
  private final Rights rights;
  private final Protections.Review protections;
  private final Alarm alarm;
  private final Goal goal;
  private final Amounts demand;
  private final List<Victim> found = new ArrayList<>();

  Candidates(State state, Rights rights, Protections protections, Goal goal, Alarm alarm) {
    this.state = state;
    this.rights = rights;
    this.protections = protections.review(alarm);
    this.alarm = alarm;
    this.goal = goal;
    this.demand = goal.demand();
  }

  /** The lightest first. */
  List<Victim> among(Residents residents, Collection<Gang> borrowers, List<Pod> leaving) {
    Queue own = goal.queue();
    Set<Gang> gangs = new LinkedHashSet<>(borrowers);
    boolean mayPreempt =
        rights.reaches(own, own) && residents.hasAnyBelow(own, goal.gang().priority());
    if (mayPreempt) {
      gangs.addAll(residents.of(own));
    }
    // Preempting its own may bring a queue within its share.
    if (mayPreempt || state.shares().isWithinShare(own, demand)) {
      residents.queues().stream()
          .filter(queue -> !queue.equals(own) && rights.mightYield(queue, own, demand))
          .forEach(queue -> gangs.addAll(residents.of(queue)));
    }
    gangs.remove(goal.gang());
    leaving.forEach(pod -> found.add(Victim.leaving(pod)));
    gangs.stream()
        .filter(gang ->
            gang.spec() != null
                && gang.live() > 0
                && rights.reaches(own, Objects.requireNonNull(gang.queue()))
                && !Rights.isSpared(state.policy(), gang, goal.gang()))
        .sorted(
            Comparator.comparingLong((Gang gang) -> Objects.requireNonNull(gang.spec()).createdAt())
                .thenComparing(Gang::title)
                .reversed())
        .forEach(this::consider);
    found.sort(Comparator.comparing(victim -> victim.loss, Loss.ORDER));
    return found;
  }

  private void consider(Gang gang) {
    // Of members that started together, those that borrowed are the surplus if the rest will do.
    boolean needsNoLoan = hasItsMinimumWithoutLoans(gang);
    List<Member> live =
        gang.members().stream()
            .filter(Member::isLive)
            .sorted(
                Comparator.comparing(
                        (Member member) -> member.progress() == Member.Progress.PLANNED)
                    .thenComparing(
                        Comparator.comparingInt((Member member) -> member.membership().priority())
                            .reversed())
                    .thenComparingLong(this::startOf)
                    .thenComparing(member -> needsNoLoan && !member.loans().isEmpty())
                    .thenComparing(Member.START_ORDER))
            .toList();
    Spares spares = new Spares(gang, live);
    spares.forEach((unit, allowance) -> add(unit, allowance, eldestOf(unit)));
    if (!goal.isOptional()) {
      add(live, null, eldestOf(live)).ifPresent(whole -> whole.surplus = spares.amounts());
    }
  }

  private Member eldestOf(List<Member> members) {
    return Collections.min(members, Comparator.comparingLong(this::startOf));
  }

  private static boolean hasItsMinimumWithoutLoans(Gang gang) {
    List<Member> owners =
        gang.members().stream()
            .filter(member -> member.isLive() && member.loans().isEmpty())
            .toList();
    return gang.minimum().isMetBy(Headcount.of(owners));
  }

  /**
   * Adds a victim, if there is a ground and no protection.
   *
   * @param surplus null for a whole gang
   * @param eldest the member whose loans speak for all
   */
  private Optional<Victim> add(List<Member> members, @Nullable Allowance surplus, Member eldest) {
    boolean isWhole = surplus == null;
    Amounts held = Victim.amountsOf(members);
    Decision.Ground ground = groundFor(eldest, held, isWhole);
    Map<Allowance, Integer> draws = ground == null ? null : protections.drawsOf(members);
    if (ground == null || draws == null) {
      return Optional.empty();
    }
    if (surplus != null) {
      draws.put(surplus, 1);
    }
    Gang gang = eldest.gang();
    double work =
        members.stream()
            .mapToDouble(member ->
                state.shares().dominantShare(member.pod().request())
                    * (LEAST_TIME_LOST + Math.max(0, state.now() - startOf(member))))
            .sum();
    Loss loss =
        new Loss(
            kindOf(members, ground, isWhole),
            ground == Decision.Ground.RECLAIM
                && state
                    .shares()
                    .borrowsFromItsOwnBranch(
                        Objects.requireNonNull(gang.queue()), held, goal.queue()),
            Objects.requireNonNull(gang.queue()).priority(),
            gang.priority(),
            work);
    found.add(new Victim(members, isWhole, ground, draws, loss));
    return Optional.of(found.getLast());
  }

  private Decision.@Nullable Ground groundFor(Member eldest, Amounts held, boolean isWhole) {
    Gang gang = eldest.gang();
    Queue queue = Objects.requireNonNull(gang.queue());
    if (!state.shares().keepsGuarantees(queue, held, goal.queue())) {
      return null;
    }
    if (isLoanDue(eldest) && !rights.wouldReclaimBack(gang, held, goal)) {
      return Decision.Ground.RECALL;
    }
    if (!queue.equals(goal.queue())) {
      return state.shares().mustYield(queue, held, goal.queue(), demand)
          ? Decision.Ground.RECLAIM
          : null;
    }
    boolean minimumBeforeSurplus =
        !isWhole && !goal.isOptional() && goal.gang().priority() >= gang.priority();
    return minimumBeforeSurplus || rights.outranks(goal.gang(), gang)
        ? Decision.Ground.PREEMPT
        : null;
  }

  private boolean isLoanDue(Member member) {
    if (goal.isOptional()) {
      return false;
    }
    Long estimate = member.estimate();
    return goal.gang().isOwed(member, false)
        || (goal.gang().isOwed(member, true)
            && (estimate == null || alarm.hasCome(Timing.after(startOf(member), estimate))));
  }

  private static Loss.Kind kindOf(List<Member> members, Decision.Ground ground, boolean isWhole) {
    if (members.stream().allMatch(member -> member.progress() == Member.Progress.PLANNED)) {
      return Loss.Kind.NOT_STARTED;
    }
    return switch (ground) {
      case RECALL -> Loss.Kind.BORROWER;
      case RECLAIM -> isWhole ? Loss.Kind.GANG_OF_OTHERS : Loss.Kind.SURPLUS_OF_OTHERS;
      case PREEMPT, RELEASE, CARD_FAULT, MOVE, CONSOLIDATE, RESCHEDULE, DRAIN ->
          isWhole ? Loss.Kind.OWN_GANG : Loss.Kind.OWN_SURPLUS;
    };
  }

  private long startOf(Member member) {
    return Objects.requireNonNullElse(member.pod().spec().times().startedAt(), state.now());
  }
}
