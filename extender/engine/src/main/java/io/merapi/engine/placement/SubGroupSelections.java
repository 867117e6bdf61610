package io.merapi.engine.placement;

import io.merapi.engine.cluster.Pod;
import io.merapi.engine.gang.Headcount;
import io.merapi.engine.gang.Quorum;
import io.merapi.engine.spec.SubGroup;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The ways to pick a gang's minimum such that each subgroup starts whole or not at all. */
final class SubGroupSelections {
  /** Up to so many units, every choice is tried. */
  private static final int FEW_UNITS = 7;

  private static final int MOST_KINDS = 30;

  /**
   * Pods that are picked together: what a subgroup lacks, or else one pod.
   *
   * @param completes the subgroup that it makes whole
   * @param follows a subgroup that must be made whole for it to start
   */
  private record Unit(List<Pod> pods, @Nullable SubGroup completes, @Nullable SubGroup follows) {}

  private final List<Batch> batches;
  private final Quorum wanted;
  private final Map<Pod, Batch> batchOf = new HashMap<>();

  /** Repairs first, and pods that need their subgroup last. */
  private final List<Unit> units = new ArrayList<>();

  SubGroupSelections(List<Batch> batches, Quorum wanted) {
    this.batches = batches;
    this.wanted = wanted;
    Map<SubGroup, List<Pod>> cores = new HashMap<>();
    for (Batch batch : batches) {
      for (Pod pod : batch.pods()) {
        batchOf.put(pod, batch);
        add(pod, batch.subGroup(), cores);
      }
    }
    units.removeIf(unit -> isShort(unit.completes(), cores));
    units.sort(
        Comparator.comparing((Unit unit) -> !isRepair(unit))
            .thenComparing(unit -> unit.follows() != null));
  }

  /** Null if there are too few members. */
  @Nullable List<Batch> first() {
    return firstOf(units);
  }

  /** A bounded number, with the first one first. */
  Set<List<Batch>> all(Comparator<Batch> smallestFirst) {
    List<List<Unit>> orders = new ArrayList<>(List.of(units));
    if (units.size() <= FEW_UNITS) {
      for (int mask = 1; mask < 1 << units.size(); mask++) {
        orders.add(BitSet.valueOf(new long[] {mask}).stream().mapToObj(units::get).toList());
      }
    } else {
      orders.add(
          sortedBy(
              Comparator.comparing(
                  unit ->
                      Collections.max(
                          unit.pods().stream().map(batchOf::get).toList(), smallestFirst),
                  smallestFirst)));
      Map<Unit, Object> kinds = new LinkedHashMap<>();
      units.forEach(unit -> kinds.put(unit, kindOf(unit)));
      kinds.values().stream()
          .distinct()
          .limit(MOST_KINDS)
          .forEach(kind -> {
            orders.add(sortedBy(Comparator.comparing(unit -> kind.equals(kinds.get(unit)))));
            orders.add(sortedBy(Comparator.comparing(unit -> !kind.equals(kinds.get(unit)))));
          });
    }
    return orders.stream()
        .map(this::firstOf)
        .filter(Objects::nonNull)
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private void add(Pod pod, @Nullable SubGroup subGroup, Map<SubGroup, List<Pod>> cores) {
    if (subGroup == null || lackOf(subGroup) == 0) {
      units.add(new Unit(List.of(pod), null, null));
      return;
    }
    List<Pod> core = cores.computeIfAbsent(subGroup, _ -> new ArrayList<>());
    if (core.isEmpty()) {
      units.add(new Unit(core, subGroup, null));
    }
    if (core.size() < lackOf(subGroup)) {
      core.add(pod);
    } else {
      units.add(new Unit(List.of(pod), null, subGroup));
    }
  }

  private boolean isShort(@Nullable SubGroup subGroup, Map<SubGroup, List<Pod>> cores) {
    return subGroup != null && cores.getOrDefault(subGroup, List.of()).size() < lackOf(subGroup);
  }

  /** Takes all, and gives up each that the rest can do without, the last first. */
  private @Nullable List<Batch> firstOf(List<Unit> order) {
    Set<SubGroup> completed =
        order.stream().map(Unit::completes).filter(Objects::nonNull).collect(Collectors.toSet());
    List<Unit> usable =
        order.stream()
            .filter(unit -> unit.follows() == null || completed.contains(unit.follows()))
            .toList();
    Headcount present = new Headcount(this::lackOf);
    usable.forEach(unit -> count(present, unit, 1));
    if (!wanted.isMetBy(present)) {
      return null;
    }
    List<Unit> kept = new ArrayList<>();
    for (Unit unit : usable.reversed()) {
      count(present, unit, -1);
      SubGroup subGroup = unit.completes();
      if ((subGroup != null && present.of(subGroup) > 0) || !wanted.isMetBy(present)) {
        count(present, unit, 1);
        kept.add(unit);
      }
    }
    return batchesOf(kept);
  }

  private void count(Headcount present, Unit unit, int sign) {
    for (Pod pod : unit.pods()) {
      Batch batch = Objects.requireNonNull(batchOf.get(pod));
      present.add(batch.role(), batch.subGroup(), sign);
    }
  }

  private List<Batch> batchesOf(List<Unit> chosen) {
    Set<Pod> pods =
        chosen.stream().flatMap(unit -> unit.pods().stream()).collect(Collectors.toSet());
    return batches.stream()
        .map(batch ->
            new Batch(
                batch.pods().stream().filter(pods::contains).toList(),
                batch.role(),
                batch.subGroup()))
        .filter(batch -> batch.size() > 0)
        .toList();
  }

  /** A repair is tied to its own domain, and so is like no other. */
  private Object kindOf(Unit unit) {
    return isRepair(unit)
        ? unit
        : unit.pods().stream()
            .map(pod -> Objects.requireNonNull(batchOf.get(pod)).first(1).kind())
            .toList();
  }

  private List<Unit> sortedBy(Comparator<Unit> order) {
    return units.stream()
        .sorted(Comparator.comparing((Unit unit) -> unit.follows() != null).thenComparing(order))
        .toList();
  }

  private boolean isRepair(Unit unit) {
    SubGroup subGroup = unit.completes();
    return subGroup != null && lackOf(subGroup) < subGroup.size();
  }

  private int lackOf(SubGroup subGroup) {
    return wanted.subGroups().lackOf(subGroup);
  }
}
