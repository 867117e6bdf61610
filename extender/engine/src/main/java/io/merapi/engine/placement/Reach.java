package io.merapi.engine.placement;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.spec.SubGroup;
import io.merapi.engine.spec.TopologyWish;
import io.merapi.engine.topology.Domain;
import io.merapi.engine.topology.Tree;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The domains that a gang or subgroup may use, given its topology wish and where its members
 * already are.
 */
final class Reach {
  private record Candidate(Domain domain, int parts, double copies, double copiesInParent) {}

  private final Tree tree;
  private final String owner;

  /** Null if they need not be close. */
  private final @Nullable Collection<Member> company;

  private final Domain top;
  private final int highestTier;
  private final @Nullable Domain anchor;
  private final Amounts minResources;

  private Reach(
      Tree tree,
      String owner,
      @Nullable Collection<Member> company,
      Domain top,
      int highestTier,
      Amounts minResources) {
    this.tree = tree;
    this.owner = owner;
    this.company = company;
    this.top = top;
    this.highestTier = highestTier;
    this.anchor =
        company == null
            ? null
            : tree.lowestAround(nodesOf(company.stream().filter(Member::mayStay)));
    this.minResources = minResources;
  }

  static Reach of(Gang gang, Tree tree) {
    TopologyWish wish = gang.topology();
    return wish == null
        ? new Reach(tree, "the gang", null, tree.whole(), Integer.MAX_VALUE, Amounts.NONE)
        : new Reach(
            tree,
            "the gang",
            gang.members(),
            tree.whole(),
            highestTierOf(wish, tree),
            gang.neededInOneDomain());
  }

  /** For a subgroup that has a wish, within a domain that has all of its gang. */
  static Reach of(Gang gang, SubGroup subGroup, Tree tree, Domain top) {
    return new Reach(
        tree,
        subGroup.title(),
        gang.subGroups().membersOf(subGroup),
        top,
        highestTierOf(Objects.requireNonNull(subGroup.topology()), tree),
        Amounts.NONE);
  }

  /** No wider than the domain that the members already span. */
  Reach confined() {
    return anchor == null
        ? this
        : new Reach(tree, owner, company, top, Math.min(highestTier, anchor.tier()), minResources);
  }

  /** As messages name the gang or subgroup. */
  String owner() {
    return owner;
  }

  Scope scopeOf(Domain domain) {
    return new Scope(domain, company == null ? null : this::touched, Map.of());
  }

  /** The domains that have a member, one that is only being tried there too. */
  Set<Domain> touched() {
    return company == null
        ? Set.of()
        : nodesOf(company.stream()).stream()
            .map(tree::ownerOf)
            .distinct()
            .flatMap(domain -> domain.lineage().stream())
            .collect(Collectors.toSet());
  }

  /** The permitted domains that hold these nodes and the running members, lowest first. */
  List<Domain> around(List<Node> nodes) {
    Domain lowest = Objects.requireNonNull(tree.lowestAround(nodes));
    return lowest.lineage().stream()
        .filter(
            domain -> domain.tier() <= highestTier && (anchor == null || domain.contains(anchor)))
        .toList();
  }

  /** The widest permitted scope that has this one. */
  Scope widestAround(Scope scope) {
    return scopeOf(scope.domain().lineage().stream().filter(this::permits).toList().getLast());
  }

  /** The permitted domains that lie in no other permitted one. */
  List<Domain> widest() {
    return tiers().stream()
        .flatMap(List::stream)
        .filter(domain ->
            domain.equals(top) || Objects.requireNonNull(domain.parent()).tier() > highestTier)
        .toList();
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
    return company != null;
  }

  /** Whether the members already span more than their wish allows. */
  boolean isExceeded() {
    return anchor != null && anchor.tier() > highestTier;
  }

  /**
   * The first scope that passes the test, or null. The lowest tier comes first, and in a tier the
   * most appealing domain, then the one that takes the fewest below it, and then the tightest, so
   * that large domains stay whole.
   *
   * @param roomToGrow whether to prefer the roomiest domain instead
   */
  @Nullable Scope find(
      List<Batch> batches, boolean roomToGrow, Chooser chooser, Predicate<Scope> test) {
    for (List<Domain> tier : tiers()) {
      for (Domain domain :
          tier.size() == 1 ? tier : rank(tier, Batch.joinAll(batches), roomToGrow, chooser)) {
        Scope scope = scopeOf(domain);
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
    if (!tiers.isEmpty() && (anchor != null || top.tier() <= highestTier)) {
      // The last one contains all the others.
      return scopeOf(tiers.getLast().getFirst());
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
    return nearest == null ? null : scopeOf(nearest);
  }

  /** The permitted domains, tier by tier from the lowest. */
  List<List<Domain>> tiers() {
    if (company == null) {
      return List.of(List.of(top));
    }
    if (anchor != null) {
      return anchor.lineage().stream().filter(this::permits).map(List::of).toList();
    }
    return Stream.concat(tree.byTier().values().stream(), Stream.of(List.of(tree.whole())))
        .map(tier -> tier.stream().filter(this::permits).toList())
        .filter(tier -> !tier.isEmpty())
        .toList();
  }

  private boolean permits(Domain domain) {
    return domain.tier() <= highestTier && top.contains(domain);
  }

  /** Those of one tier that may have the room, best first. */
  static List<Domain> rank(
      List<Domain> tier, List<Batch> batches, boolean roomToGrow, Chooser chooser) {
    Amounts demand = Batch.demandOf(batches);
    Pod sample = Collections.max(batches, Comparator.comparingInt(Batch::size)).sample();
    int pods = Batch.countLike(sample, batches);
    Comparator<Candidate> tightest =
        Comparator.comparing(Candidate::domain, chooser.byFullness(demand))
            .thenComparingDouble(Candidate::copies)
            .thenComparingDouble(Candidate::copiesInParent);
    List<Domain> roomy =
        tier.stream()
            .filter(domain -> demand.copiesIn(domain.free()) >= 1)
            .map(domain ->
                new Candidate(
                    domain,
                    domain.children().isEmpty()
                        ? 1
                        : Cover.ofPods(domain, Set.of(), sample).pick(pods).size(),
                    Room.copiesOf(batches, domain.nodes()),
                    demand.copiesIn(Objects.requireNonNullElse(domain.parent(), domain).free())))
            .filter(candidate -> candidate.copies() >= 1)
            .sorted(
                (roomToGrow
                        ? tightest.reversed()
                        : Comparator.comparingInt(Candidate::parts).thenComparing(tightest))
                    .thenComparing(candidate -> candidate.domain().name()))
            .map(Candidate::domain)
            .toList();
    return roomy.stream().sorted(chooser.byAppeal(roomy, batches)).toList();
  }

  private static int highestTierOf(TopologyWish wish, Tree tree) {
    return Objects.requireNonNullElse(tree.highestTierFor(wish), -1);
  }

  private static List<Node> nodesOf(Stream<Member> members) {
    return members
        .map(member -> member.pod().node())
        .filter(node -> node != null && node.spec() != null)
        .toList();
  }
}
