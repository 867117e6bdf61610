package io.merapi.engine.eviction;

import io.merapi.engine.gang.Gang;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.share.Shares;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Victims taken together, which budgets, guarantees and shares may forbid though each alone is
 * allowed. While it is open, the queues stand as they would without them.
 */
final class Toll implements AutoCloseable {
  private final Shares shares;
  private final Queue claimant;
  private final Amounts demand;
  private final Map<Allowance, Integer> drawn = new HashMap<>();
  private final List<Victim> taken = new ArrayList<>();

  Toll(Shares shares, Queue claimant, Amounts demand) {
    this.shares = shares;
    this.claimant = claimant;
    this.demand = demand;
  }

  /** Takes as many as it may. Returns whether that was all. */
  boolean takeAll(List<Victim> victims) {
    // Only the last victim may take a queue below its share, so that is the largest whole gang.
    List<Victim> inOrder =
        victims.stream()
            .filter(victim -> !victim.isLeaving())
            .sorted(
                Comparator.comparing((Victim victim) -> victim.ground == Decision.Ground.RECLAIM)
                    .thenComparing(victim -> victim.isWhole)
                    .thenComparingDouble(victim -> shares.dominantShare(victim.amounts)))
            .toList();
    for (Victim victim : inOrder) {
      if (allows(victim)) {
        victim.draws.forEach((allowance, pods) -> drawn.merge(allowance, pods, Integer::sum));
        victim.gang().stand(victim.amounts, -1);
        taken.add(victim);
      }
    }
    return taken.size() == inOrder.size();
  }

  /**
   * Those that cannot join the ones taken. A whole gang would replace its surplus members, and so
   * may.
   */
  Stream<Victim> ruledOutAmong(List<Victim> victims) {
    Set<Victim> already = Set.copyOf(taken);
    Set<Gang> begun = taken.stream().map(Victim::gang).collect(Collectors.toSet());
    return victims.stream()
        .filter(victim ->
            !already.contains(victim)
                && !allows(victim)
                && !(victim.isWhole && begun.contains(victim.gang())));
  }

  private boolean allows(Victim victim) {
    return victim.isLeaving()
        || (victim.draws.entrySet().stream()
                .allMatch(draw ->
                    drawn.getOrDefault(draw.getKey(), 0) + draw.getValue() <= draw.getKey().pods())
            && shares.keepsGuarantees(victim.queue(), victim.amounts, claimant)
            && (victim.ground != Decision.Ground.RECLAIM
                || (shares.isWithinShare(claimant, demand) && mustYield(victim))));
  }

  /** A minimum is not lost for what its surplus has borrowed, or it would only take that back. */
  private boolean mustYield(Victim victim) {
    victim.gang().stand(victim.surplus, -1);
    boolean yields =
        shares.mustYield(victim.queue(), victim.amounts.plus(victim.surplus, -1), claimant, demand);
    victim.gang().stand(victim.surplus, 1);
    return yields;
  }

  @Override
  public void close() {
    taken.forEach(victim -> victim.gang().stand(victim.amounts, 1));
  }
}
