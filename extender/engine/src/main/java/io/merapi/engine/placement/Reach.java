package io.merapi.engine.placement;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.spec.TopologyWish;
import io.merapi.engine.topology.Domain;
import io.merapi.engine.topology.Tree;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The domains that one gang may use, given its topology wish and where its members already are. */
final class Reach {
  private record Candidate(Domain domain, double copies, double copiesInParent) {}

  private final Tree tree;
  private final boolean close;
  private final int highestTier;
  private final @Nullable Domain anchor;
  private final Amounts minResources;

  private Reach(
      Tree tree, boolean close, int highestTier, @Nullable Domain anchor, Amounts minResources) {
    this.tree = tree;
    this.close = close;
    this.highestTier = highestTier;
    this.anchor = anchor;
    this.minResources = minResources;
  }

  static Reach of(Gang gang, Tree tree) {
    TopologyWish wish = gang.topology();
    if (wish == null) {
      return new Reach(tree, false, Integer.MAX_VALUE, null, Amounts.NONE);
    }
    List<Node> taken =
        gang.members().stream()
            .filter(Member::mayStay)
            .map(member -> member.pod().node())
            .filter(node -> node != null && node.spec() != null)
            .toList();
    return new Reach(
        tree,
        true,
        Objects.requireNonNullElse(tree.highestTierFor(wish), -1),
        tree.lowestAround(taken),
        gang.neededInOneDomain());
  }

  /** No wider than the domain that the gang already spans. */
  Reach confined() {
    return anchor == null
        ? this
        : new Reach(tree, close, Math.min(highestTier, anchor.tier()), anchor, minResources);
  }

  int highestTier() {
    return highestTier;
  }

  /** The lowest domain around the members that hold room, or null if none does or none cares. */
  @Nullable Domain anchor() {
    return anchor;
  }

  /** What a domain must have free, whatever the members at hand ask for. */
  Amounts minResources() {
    return minResources;
  }

  boolean wantsCloseness() {
    return close;
  }

  /** Whether the gang's members already span more than it allows. */
  boolean isExceeded() {
    return anchor != null && anchor.tier() > highestTier;
  }

  /**
   * The first scope that passes the test, or null. The lowest tier comes first, and in a tier the
   * most appealing domain, and then the tightest, so that large domains stay whole.
   *
   * @param roomToGrow whether to prefer the roomiest domain instead
   */
  @Nullable Scope find(
      List<Batch> batches, boolean roomToGrow, Chooser chooser, Predicate<Scope> test) {
    for (List<Domain> tier : tiers()) {
      for (Domain domain : tier.size() == 1 ? tier : rank(tier, batches, roomToGrow, chooser)) {
        Scope scope = new Scope(domain, close);
        if (scope.hasTotalsFor(minResources) && test.test(scope)) {
          return scope;
        }
      }
    }
    return null;
  }

  /**
   * The permitted domain that comes nearest to holding the batches, or null if none is permitted.
   */
  @Nullable Scope nearestMiss(List<Batch> batches) {
    List<List<Domain>> tiers = tiers();
    if (!tiers.isEmpty() && (anchor != null || tree.whole().tier() <= highestTier)) {
      // The last one contains all the others.
      return new Scope(tiers.getLast().getFirst(), close);
    }
    Domain nearest = null;
    double most = -1;
    for (List<Domain> tier : tiers.reversed()) {
      for (Domain domain : tier) {
        double room =
            Math.min(1, minResources.copiesIn(domain.free()))
                + batches.stream()
                    .mapToLong(
                        batch -> Math.min(batch.size(), Room.in(domain.nodes(), batch.sample())))
                    .sum();
        if (room > most) {
          nearest = domain;
          most = room;
        }
      }
    }
    return nearest == null ? null : new Scope(nearest, close);
  }

  private List<List<Domain>> tiers() {
    if (!close) {
      return List.of(List.of(tree.whole()));
    }
    if (anchor != null) {
      return anchor.lineage().stream()
          .filter(domain -> domain.tier() <= highestTier)
          .map(List::of)
          .toList();
    }
    List<List<Domain>> tiers = new ArrayList<>(tree.byTier().headMap(highestTier, true).values());
    if (tree.whole().tier() <= highestTier) {
      tiers.add(List.of(tree.whole()));
    }
    return tiers;
  }

  private static List<Domain> rank(
      List<Domain> tier, List<Batch> batches, boolean roomToGrow, Chooser chooser) {
    Amounts demand = Batch.demandOf(batches);
    Comparator<Candidate> tightest =
        Comparator.comparingDouble(Candidate::copies)
            .thenComparingDouble(Candidate::copiesInParent);
    List<Domain> roomy =
        tier.stream()
            .filter(domain -> demand.copiesIn(domain.free()) >= 1)
            .map(domain ->
                new Candidate(
                    domain,
                    Room.copiesOf(batches, domain.nodes()),
                    demand.copiesIn(Objects.requireNonNull(domain.parent()).free())))
            .filter(candidate -> candidate.copies() >= 1)
            .sorted(
                (roomToGrow ? tightest.reversed() : tightest)
                    .thenComparing(candidate -> candidate.domain().name()))
            .map(Candidate::domain)
            .toList();
    return roomy.stream().sorted(chooser.byAppeal(roomy, batches)).toList();
  }
}
