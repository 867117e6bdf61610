package io.merapi.engine.eviction;

import io.merapi.engine.clearing.Goal;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.spec.EvictionPolicy;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.state.State;
import java.util.Objects;
import java.util.function.BooleanSupplier;

/** Who may evict whom, before any one pod is looked at. */
public final class Rights {
  private final State state;
  private final Residents residents;
  private final Protections protections;

  public Rights(State state, Residents residents, Protections protections) {
    this.state = state;
    this.residents = residents;
    this.protections = protections;
  }

  /** Whether the gang is allowed to evict at all, if only in a dry run. */
  public boolean mayEvict(Gang gang) {
    Policy policy = state.policy();
    return policy.eviction().mode() != EvictionPolicy.Mode.OFF
        && (policy.has(Policy.Feature.PREEMPT) || policy.has(Policy.Feature.RECLAIM))
        && wouldDisturb(gang);
  }

  /** False for a gang that has said that nobody is to make way for it. */
  public static boolean wouldDisturb(Gang gang) {
    return gang.terms().mayEvictOthers()
        && gang.waiting().stream()
            .allMatch(member -> member.membership().disruption().mayEvictOthers());
  }

  /**
   * False only if a gang of this queue, priority and demand has nobody to preempt or reclaim from.
   */
  public boolean hasProspects(Queue queue, int priority, Amounts demand) {
    return (reaches(queue, queue) && residents.hasAnyBelow(queue, priority))
        || (state.policy().has(Policy.Feature.RECLAIM)
            && state.shares().isWithinShare(queue, demand)
            && residents.queues().stream()
                .anyMatch(other -> !other.equals(queue) && mightYield(other, queue, demand)));
  }

  /**
   * Whether the first would have a ground to evict the second if that ran. Both are still waiting.
   * Between queues the shares alone decide, or marking a gang as protected would win it others'
   * shares.
   */
  public boolean hasGroundAgainst(Goal claimant, Goal other) {
    return claimant.queue().equals(other.queue())
        ? outranks(claimant.gang(), other.gang()) && canTakeBack(claimant, other)
        : couldReclaim(claimant.queue(), claimant.demand(), other.gang(), other.demand());
  }

  /** Whether the first could evict the second at any time, given only a ground. */
  public boolean canTakeBack(Goal lender, Goal borrower) {
    Gang gang = borrower.gang();
    return state.policy().eviction().mode() == EvictionPolicy.Mode.ON
        && mayEvict(lender.gang())
        && reaches(lender.queue(), borrower.queue())
        && !isSpared(state.policy(), gang, lender.gang())
        && protections.areAbsentFrom(
            gang, borrower.isSurplus() ? borrower.members() : gang.members())
        && supposing(
            gang,
            borrower.demand(),
            1,
            () ->
                state
                    .shares()
                    .keepsGuarantees(borrower.queue(), borrower.demand(), lender.queue()));
  }

  /** Whether a third party's policy keeps the claimant from evicting the victim's pods. */
  static boolean isSpared(Policy policy, Gang victim, Gang claimant) {
    GroupSpec losing = victim.spec();
    GroupSpec winning = claimant.spec();
    return losing != null
        && winning != null
        && policy.extensions().stream().anyMatch(extension -> extension.spares(losing, winning));
  }

  /** Whether the actions and the queues let a gang of the first evict one of the second. */
  boolean reaches(Queue claimant, Queue holder) {
    if (claimant.equals(holder)) {
      return state.policy().has(Policy.Feature.PREEMPT) && holder.conduct().preemptsWithin();
    }
    return state.policy().has(Policy.Feature.RECLAIM)
        && holder.conduct().reclaimable()
        && holder.lineageApartFrom(claimant).stream()
            .allMatch(queue -> queue.conduct().reclaimable());
  }

  boolean outranks(Gang claimant, Gang holder) {
    return state.policy().has(Policy.Feature.PREEMPT_BY_PRIORITY)
        && claimant.priority() > holder.priority();
  }

  /** False only if the holder has nothing that it must give up. */
  boolean mightYield(Queue holder, Queue claimant, Amounts demand) {
    return reaches(claimant, holder)
        && state.shares().mustYield(holder, Amounts.NONE, claimant, demand);
  }

  /**
   * Whether a borrower, once recalled, would have a ground to take the room back from the lender.
   */
  boolean wouldReclaimBack(Gang borrower, Amounts held, Goal lender) {
    Queue queue = Objects.requireNonNull(borrower.queue());
    return !queue.equals(lender.queue())
        && supposing(
            borrower, held, -1, () -> couldReclaim(queue, held, lender.gang(), lender.demand()));
  }

  private boolean couldReclaim(Queue claimant, Amounts demand, Gang other, Amounts wouldHold) {
    Queue holder = Objects.requireNonNull(other.queue());
    return state.policy().has(Policy.Feature.RECLAIM)
        && state.policy().eviction().mode() == EvictionPolicy.Mode.ON
        && supposing(
            other,
            wouldHold,
            1,
            () ->
                state.shares().isWithinShare(claimant, demand)
                    && state.shares().mustYield(holder, wouldHold, claimant, demand)
                    && state.shares().keepsGuarantees(holder, wouldHold, claimant));
  }

  private static boolean supposing(Gang gang, Amounts amounts, int sign, BooleanSupplier question) {
    gang.stand(amounts, sign);
    boolean answer = question.getAsBoolean();
    gang.stand(amounts, -sign);
    return answer;
  }
}
