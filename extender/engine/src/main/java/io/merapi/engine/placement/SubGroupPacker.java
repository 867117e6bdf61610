package io.merapi.engine.placement;

import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.Spot;
import io.merapi.engine.cluster.Trial;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.ResourceIndex;
import io.merapi.engine.resource.Tally;
import io.merapi.engine.spec.SubGroup;
import io.merapi.engine.topology.Domain;
import io.merapi.engine.topology.Tree;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Fits batches into one scope, each subgroup that has a topology wish in a domain of its own. The
 * most confined go first, each to the lowest tier that holds it. That settles like subgroups. For
 * others, a bounded search then deals out the widest permitted domains, and packs all together.
 */
final class SubGroupPacker {
  private static final int MOST_DEALS = 256;
  private static final int MOST_STEPS = 20_000;
  private static final int MOST_UNITS_TO_DEAL = 64;

  /** The pods of one subgroup that are to be placed. */
  private record Unit(SubGroup subGroup, List<Batch> batches, Reach reach) {
    /** Equal for units that could swap domains. */
    Object kind() {
      return reach.anchor() != null ? subGroup : batches.stream().map(Batch::kind).toList();
    }
  }

  private final Trial trial;
  private final Tree tree;
  private final Gang gang;
  private final Packer packer;
  private final Chooser chooser;
  private final Comparator<Unit> mostConfinedFirst;
  private int dealsLeft = MOST_DEALS;
  private int stepsLeft = MOST_STEPS;

  SubGroupPacker(
      Trial trial, Tree tree, Gang gang, Packer packer, Chooser chooser, Tally clusterSize) {
    this.trial = trial;
    this.tree = tree;
    this.gang = gang;
    this.packer = packer;
    this.chooser = chooser;
    this.mostConfinedFirst =
        Comparator.comparing((Unit unit) -> unit.reach().anchor() == null)
            .thenComparingInt(unit -> unit.reach().highestTier())
            .thenComparingDouble(unit -> Batch.demandOf(unit.batches()).copiesIn(clusterSize));
  }

  /** Places every pod in the trial, or none. */
  boolean pack(List<Batch> batches, Scope scope) {
    if (batches.stream().noneMatch(Batch::hasAWish)) {
      return packer.pack(batches, scope);
    }
    if (!scope.hasTotalsFor(Batch.demandOf(batches))) {
      return false;
    }
    List<Unit> units = unitsOf(batches, scope);
    return packWhereExtrasWouldFit(batches, units, scope)
        || packByGreed(batches, units, scope)
        || (!isSettledByGreed(batches, units)
            && units.size() <= MOST_UNITS_TO_DEAL
            && new Deal(batches, units, scope).from(0, 0));
  }

  /** Says why the batches do not fit a scope that would hold them but for their subgroups. */
  String explain(List<Batch> batches, Scope scope, ResourceIndex resources) {
    List<Unit> units = unitsOf(batches, scope);
    Unit stuck = placeUntilStuck(units, scope);
    String where = scope.domain().parent() == null ? "" : " in " + scope.domain().name();
    // The search took the domains in the order of the gang's preferences, and this one does not.
    if (stuck == null && restOf(batches).isEmpty()) {
      return "no way was found to give each of %d subgroups a domain%s"
          .formatted(units.size(), where);
    }
    if (stuck == null) {
      return "with the subgroups placed%s, %s"
          .formatted(
              where,
              new Shortage(resources, packer, restOf(batches), "the rest of the gang")
                  .describeIn(scope, Amounts.NONE));
    }
    String shortage =
        new Shortage(resources, packer, stuck.batches(), stuck.subGroup().title())
            .describe(stuck.reach());
    long placed =
        units.stream()
            .filter(unit ->
                unit.batches().stream()
                    .flatMap(batch -> batch.pods().stream())
                    .allMatch(pod -> pod.node() != null))
            .count();
    return placed == 0
        ? shortage
        : "%d of %d subgroups fit%s, and then %s".formatted(placed, units.size(), where, shortage);
  }

  private boolean packByGreed(List<Batch> batches, List<Unit> units, Scope scope) {
    int mark = trial.mark();
    boolean fits = placeUntilStuck(units, scope) == null && packer.pack(restOf(batches), scope);
    if (!fits) {
      trial.undoTo(mark);
    }
    return fits;
  }

  /** The first pods of a subgroup anchor it, so they go where its extra members can follow. */
  private boolean packWhereExtrasWouldFit(List<Batch> batches, List<Unit> units, Scope scope) {
    Set<Pod> wanted =
        batches.stream().flatMap(batch -> batch.pods().stream()).collect(Collectors.toSet());
    List<Unit> full = units.stream().map(unit -> withExtras(unit, wanted)).toList();
    int mark = trial.mark();
    if (full.equals(units) || !packByGreed(batches, full, scope)) {
      return false;
    }
    List<Spot> spots = Spot.of(trial.placedSince(mark));
    trial.undoTo(mark);
    spots.stream().filter(spot -> wanted.contains(spot.pod())).forEach(trial::place);
    return true;
  }

  /** Those that affinity or spread counts are left out, as others might not fit without them. */
  private Unit withExtras(Unit unit, Set<Pod> wanted) {
    if (unit.reach().anchor() != null) {
      return unit;
    }
    List<Member> extras =
        gang.subGroups().membersOf(unit.subGroup()).stream()
            .filter(member -> member.isWaiting() && !wanted.contains(member.pod()))
            .filter(member -> member.pod().node() == null && member.pod().countedIn().isEmpty())
            .toList();
    List<Batch> all = Stream.concat(unit.batches().stream(), Batch.group(extras).stream()).toList();
    return extras.isEmpty() ? unit : new Unit(unit.subGroup(), Batch.joinAll(all), unit.reach());
  }

  private static List<Batch> restOf(List<Batch> batches) {
    return batches.stream().filter(batch -> !batch.hasAWish()).toList();
  }

  private List<Unit> unitsOf(List<Batch> batches, Scope scope) {
    Map<SubGroup, List<Batch>> bySubGroup =
        batches.stream()
            .filter(Batch::hasAWish)
            .collect(
                Collectors.groupingBy(
                    batch -> Objects.requireNonNull(batch.subGroup()),
                    LinkedHashMap::new,
                    Collectors.toList()));
    return bySubGroup.entrySet().stream()
        .map(each ->
            new Unit(
                each.getKey(),
                each.getValue(),
                Reach.of(gang, each.getKey(), tree, scope.domain())))
        .sorted(mostConfinedFirst)
        .toList();
  }

  /** Each like subgroup takes the same amount of a widest domain, wherever in it it goes. */
  private static boolean isSettledByGreed(List<Batch> batches, List<Unit> units) {
    Pod pod = batches.getFirst().sample();
    return batches.size() == units.size()
        && pod.isIndependent()
        && pod.cardWish().isEmpty()
        && pod.claimWish().isEmpty()
        && units.stream().map(Unit::kind).distinct().count() == 1;
  }

  /**
   * Leaves what it could place in the trial. Returns the first unit that finds no room, or null.
   */
  private @Nullable Unit placeUntilStuck(List<Unit> units, Scope scope) {
    Collection<Deque<Unit>> kinds =
        units.stream()
            .collect(
                Collectors.groupingBy(
                    Unit::kind,
                    LinkedHashMap::new,
                    Collectors.toCollection(() -> (Deque<Unit>) new ArrayDeque<Unit>())))
            .values();
    for (Deque<Unit> left : kinds) {
      for (List<Domain> tier : left.element().reach().tiers()) {
        if (!left.isEmpty()) {
          fill(tier, left, scope);
        }
      }
      if (!left.isEmpty()) {
        return left.element();
      }
    }
    return null;
  }

  /** Takes from the like units as many as the domains of one tier hold. */
  private void fill(List<Domain> tier, Deque<Unit> left, Scope scope) {
    List<Batch> sample = left.element().batches();
    Supplier<Set<Domain>> touched = scope.touched();
    if (touched != null && tier.size() > 1 && !chooser.tellsDomainsApart(sample)) {
      sharesOf(
              Cover.ofSubGroups(scope.domain(), touched.get(), sample, tier.getFirst().tier()),
              left.size())
          .forEach((domain, count) -> fill(domain, count, left));
    }
    if (!left.isEmpty()) {
      Reach.rank(tier, left.element().batches(), false, chooser)
          .forEach(domain -> fill(domain, left.size(), left));
    }
  }

  /** In the tree's order, so that subgroups which follow each other are neighbours. */
  private static Map<Domain, Long> sharesOf(Cover cover, long wanted) {
    Map<Domain, Long> shares = new LinkedHashMap<>();
    cover.all().forEach(part -> shares.put(part.domain(), 0L));
    long rest = wanted;
    for (Cover.Part part : cover.pick(wanted)) {
      shares.put(part.domain(), Math.min(rest, part.room()));
      rest -= part.room();
    }
    return shares;
  }

  private void fill(Domain domain, long most, Deque<Unit> left) {
    for (long taken = 0; taken < most && !left.isEmpty(); taken++) {
      Unit unit = left.element();
      if (!packer.pack(unit.batches(), unit.reach().scopeOf(domain))) {
        return;
      }
      left.remove();
    }
  }

  /** One search through the ways to give each unit one of its widest domains. */
  private final class Deal {
    private final List<Batch> batches;
    private final List<Unit> units;
    private final Scope scope;
    private final List<List<Domain>> options;
    private final Map<Pod, Domain> homes = new HashMap<>();

    Deal(List<Batch> batches, List<Unit> units, Scope scope) {
      this.batches = batches;
      this.units = units;
      this.scope = scope;
      this.options =
          units.stream()
              .map(unit -> Reach.rank(unit.reach().widest(), unit.batches(), false, chooser))
              .toList();
    }

    boolean from(int depth, int previousChoice) {
      if (depth == units.size()) {
        return dealsLeft-- > 0 && packer.pack(batches, scope.withHomes(homes));
      }
      Unit unit = units.get(depth);
      // Like units take their domains in order.
      int first = depth > 0 && unit.kind().equals(units.get(depth - 1).kind()) ? previousChoice : 0;
      for (int choice = first;
          choice < options.get(depth).size() && dealsLeft > 0 && stepsLeft-- > 0;
          choice++) {
        Domain home = options.get(depth).get(choice);
        unit.batches().forEach(batch -> homes.put(batch.sample(), home));
        if (hasTotals(home) && from(depth + 1, choice)) {
          return true;
        }
      }
      unit.batches().forEach(batch -> homes.remove(batch.sample()));
      return false;
    }

    private boolean hasTotals(Domain home) {
      List<Batch> dealt =
          batches.stream().filter(batch -> home.equals(homes.get(batch.sample()))).toList();
      return Batch.demandOf(dealt).copiesIn(home.free()) >= 1;
    }
  }
}
