package io.merapi.engine.eviction;

import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.spec.BudgetSpec;
import io.merapi.engine.spec.Disruption;
import io.merapi.engine.spec.GroupTerms;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.time.Alarm;
import io.merapi.engine.time.Timing;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What keeps pods from being evicted, whoever asks. */
public final class Protections {
  private final Budgets budgets;
  private final Departures departures;

  public Protections(Budgets budgets, Departures departures) {
    this.budgets = budgets;
    this.departures = departures;
  }

  /** Whether nothing will stand in the way of evicting these members at any time once they run. */
  boolean areAbsentFrom(Gang gang, Collection<Member> members) {
    GroupTerms terms = gang.terms();
    return terms.preemptable()
        && terms.minAvailable() == null
        && terms.maxUnavailable() == null
        && members.stream()
            .allMatch(member -> {
              Disruption disruption = member.membership().disruption();
              return disruption.preemptable()
                  && disruption.cooldown() == 0
                  && budgets.covering(member.pod()).isEmpty();
            });
  }

  /** For one look at the cluster, which must not change meanwhile. */
  Review review(Alarm alarm) {
    return new Review(alarm);
  }

  /** Says what evicting members would draw on. */
  final class Review {
    private final Alarm alarm;
    private final Map<BudgetSpec, Allowance> ofBudgets = new HashMap<>();
    private final Map<Gang, Allowance> ofGangs = new HashMap<>();

    private Review(Alarm alarm) {
      this.alarm = alarm;
    }

    /** How many pods of each allowance these live members are, or null if they cannot all go. */
    @Nullable Map<Allowance, Integer> drawsOf(List<Member> members) {
      Map<Allowance, Integer> draws = new HashMap<>();
      for (Member member : members) {
        if (member.progress() == Member.Progress.PLANNED) {
          // Or a gang that waited for its room could lose it in the moment of starting, for ever.
          if (!member.gang().isWhole() && !areAbsentFrom(member.gang(), List.of(member))) {
            return null;
          }
          continue;
        }
        if (isProtected(member)) {
          return null;
        }
        if (member.pod().spec().phase() == PodSpec.Phase.RUNNING) {
          List<BudgetSpec> covering = budgets.covering(member.pod());
          // The API server evicts no pod that two budgets cover.
          if (covering.size() > 1) {
            return null;
          }
          covering.forEach(budget ->
              draws.merge(ofBudgets.computeIfAbsent(budget, this::allowanceOf), 1, Integer::sum));
        }
        GroupTerms terms = member.gang().terms();
        if (terms.minAvailable() != null || terms.maxUnavailable() != null) {
          draws.merge(ofGangs.computeIfAbsent(member.gang(), Review::allowanceOf), 1, Integer::sum);
        }
      }
      return draws.entrySet().stream().allMatch(draw -> draw.getValue() <= draw.getKey().pods())
          ? draws
          : null;
    }

    /** Whether the Eviction API is likely to let the member go, whatever its own marks say. */
    boolean mayAskFor(Member member) {
      return alarm.hasCome(member.reprieve().until())
          && (member.pod().spec().phase() != PodSpec.Phase.RUNNING
              || budgets.covering(member.pod()).stream()
                  .allMatch(budget -> allowanceOf(budget).pods() > 0));
    }

    private boolean isProtected(Member member) {
      Disruption disruption = member.membership().disruption();
      Long startedAt = member.pod().spec().times().startedAt();
      return member.progress() == Member.Progress.BINDING
          || !disruption.preemptable()
          || !member.gang().terms().preemptable()
          || (startedAt != null
              && disruption.cooldown() > 0
              && !alarm.hasCome(Timing.after(startedAt, disruption.cooldown())))
          || !alarm.hasCome(member.reprieve().until());
    }

    /** The budget's own figure knows nothing of the orders that have yet to be carried out. */
    private Allowance allowanceOf(BudgetSpec budget) {
      long doomed =
          departures.doomed().stream()
              .filter(member -> budgets.covering(member.pod()).contains(budget))
              .count();
      return new Allowance(budget, budget.allowed() - (int) doomed);
    }

    private static Allowance allowanceOf(Gang gang) {
      int size =
          (int)
              gang.members().stream().filter(member -> !member.pod().spec().terminating()).count();
      int running =
          (int)
              gang.members().stream()
                  .filter(member -> member.isLive() && member.progress() == Member.Progress.NONE)
                  .count();
      int ended = gang.bound(PodSpec.Phase.SUCCEEDED) + gang.bound(PodSpec.Phase.FAILED);
      int unavailable = gang.members().size() - ended - running;
      GroupTerms.Count most = gang.terms().maxUnavailable();
      GroupTerms.Count least = gang.terms().minAvailable();
      return new Allowance(
          gang,
          Math.min(
              most == null ? running : most.of(size) - unavailable,
              least == null ? running : running - least.of(size)));
    }
  }
}
