package io.merapi.engine.placement;

import io.merapi.engine.cluster.Pod;
import io.merapi.engine.topology.Domain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Picks few domains to hold so many like things. From the top down, it takes as few as will do at
 * each tier, from among the children of those that it took above.
 */
final class Cover {
  /** The own nodes of a domain, or all its nodes, and how many things they could hold. */
  record Part(Domain domain, long room) {}

  /**
   * A part, or else a domain with parts under it.
   *
   * @param scrap the room for a fraction of one more
   */
  private record Branch(Domain domain, long room, double scrap, List<Branch> children) {
    static Branch tip(Domain domain, double room) {
      return new Branch(domain, (long) room, room % 1, List.of());
    }

    Stream<Branch> tips() {
      return children.isEmpty() ? Stream.of(this) : children.stream().flatMap(Branch::tips);
    }

    List<Branch> opened() {
      return children.isEmpty() ? List.of(this) : children;
    }
  }

  private final Branch top;
  private final Set<Domain> touched;
  private final Set<Branch> strays = Collections.newSetFromMap(new IdentityHashMap<>());

  private Cover(
      Domain top,
      Set<Domain> touched,
      Predicate<Domain> isTip,
      ToDoubleFunction<Domain> roomOfTip,
      ToDoubleFunction<Domain> roomOfStrays) {
    this.touched = touched;
    this.top = grow(top, isTip, roomOfTip, roomOfStrays);
  }

  /**
   * For pods. Its parts are the own nodes of domains.
   *
   * @param touched the domains that the gang is in already, which cost nothing
   */
  static Cover ofPods(Domain top, Set<Domain> touched, Pod pod) {
    ToDoubleFunction<Domain> room = domain -> Room.in(domain.ownNodes(), pod);
    return new Cover(top, touched, domain -> domain.children().isEmpty(), room, room);
  }

  /** For subgroups. Its parts are the largest domains of this tier or lower. */
  static Cover ofSubGroups(Domain top, Set<Domain> touched, List<Batch> batches, int tier) {
    return new Cover(
        top,
        touched,
        domain -> domain.tier() <= tier,
        domain -> Room.copiesOf(batches, domain.nodes()),
        _ -> 0);
  }

  /** The parts to fill, in order: only the last may have room to spare. */
  List<Part> pick(long wanted) {
    List<Branch> level = List.of(top);
    while (level.stream().anyMatch(branch -> !branch.children().isEmpty())) {
      level =
          pickAmong(level.stream().flatMap(branch -> branch.opened().stream()).toList(), wanted);
    }
    return partsOf(level.stream());
  }

  /** Every part with room, those under one parent together. */
  List<Part> all() {
    return partsOf(top.tips());
  }

  /** The picked parts and then the others, as room can be overrated. */
  List<Part> pickedFirst(long wanted) {
    return Stream.concat(pick(wanted).stream(), all().stream()).distinct().toList();
  }

  private Branch grow(
      Domain domain,
      Predicate<Domain> isTip,
      ToDoubleFunction<Domain> roomOfTip,
      ToDoubleFunction<Domain> roomOfStrays) {
    if (isTip.test(domain)) {
      return Branch.tip(domain, roomOfTip.applyAsDouble(domain));
    }
    List<Branch> children = new ArrayList<>();
    domain.children().forEach(child -> children.add(grow(child, isTip, roomOfTip, roomOfStrays)));
    // Nothing says that nodes under no lower domain are near each other.
    children.add(Branch.tip(domain, roomOfStrays.applyAsDouble(domain)));
    strays.add(children.getLast());
    children.removeIf(child -> child.room() == 0);
    return new Branch(domain, children.stream().mapToLong(Branch::room).sum(), 0, children);
  }

  /** The roomiest, until one can hold the rest. */
  private List<Branch> pickAmong(List<Branch> branches, long wanted) {
    List<Branch> left = new ArrayList<>(branches);
    left.sort(
        Comparator.comparingInt(this::costOf)
            .thenComparingLong(branch -> -branch.room())
            .thenComparingDouble(Branch::scrap));
    List<Branch> picked = new ArrayList<>();
    long rest = wanted;
    while (rest > 0 && !left.isEmpty()) {
      picked.add(
          left.remove(indexOfBest(left, rest, branch -> tipsToHold(wanted, picked, branch))));
      rest -= picked.getLast().room();
    }
    return picked;
  }

  /**
   * Of the cheapest that hold the rest, the one that takes the fewest parts, and then the tightest.
   */
  private int indexOfBest(List<Branch> left, long rest, ToLongFunction<Branch> partsWith) {
    int best = 0;
    long fewest = Long.MAX_VALUE;
    for (int index = 0;
        index < left.size()
            && left.get(index).room() >= rest
            && costOf(left.get(index)) == costOf(left.getFirst());
        index++) {
      long parts = partsWith.applyAsLong(left.get(index));
      if (parts < fewest || (parts == fewest && left.get(index).room() < left.get(best).room())) {
        best = index;
        fewest = parts;
      }
    }
    return best;
  }

  /** How many untouched parts it takes, of those under these branches. */
  private long tipsToHold(long wanted, List<Branch> picked, Branch last) {
    if (last.children().isEmpty()
        && picked.stream().allMatch(branch -> branch.children().isEmpty())) {
      return 0;
    }
    List<Branch> tips =
        Stream.concat(picked.stream(), Stream.of(last))
            .flatMap(Branch::tips)
            .sorted(Comparator.comparingInt(this::costOf).thenComparingLong(tip -> -tip.room()))
            .toList();
    long count = 0;
    long rest = wanted;
    for (Iterator<Branch> each = tips.iterator(); rest > 0 && each.hasNext(); ) {
      Branch tip = each.next();
      count += costOf(tip) > 0 ? 1 : 0;
      rest -= tip.room();
    }
    return count;
  }

  private int costOf(Branch branch) {
    if (strays.contains(branch)) {
      return 2;
    }
    return touched.contains(branch.domain()) ? 0 : 1;
  }

  private static List<Part> partsOf(Stream<Branch> tips) {
    return tips.filter(tip -> tip.room() > 0)
        .map(tip -> new Part(tip.domain(), tip.room()))
        .toList();
  }
}
