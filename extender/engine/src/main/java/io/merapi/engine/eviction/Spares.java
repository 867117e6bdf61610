package io.merapi.engine.eviction;

import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Headcount;
import io.merapi.engine.gang.Member;
import io.merapi.engine.gang.Quorum;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.spec.SubGroup;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a gang runs beyond its minimum: single members, whole subgroups, and the extra members of
 * the subgroups that must stay. Pods that have succeeded make none that runs spare.
 */
final class Spares {
  /** Members that can stand in for each other in a gang's minimum. A plan may come to nothing. */
  private record Part(
      String role, int priority, Amounts request, boolean isSecured, @Nullable SubGroup rule) {
    static Part of(Member member) {
      SubGroup subGroup = member.subGroup();
      return new Part(
          member.membership().role(),
          member.membership().priority(),
          member.pod().request(),
          member.isSecured(),
          subGroup == null ? null : subGroup.kind());
    }
  }

  /**
   * Units that can stand in for each other.
   *
   * @param owner a subgroup with extra members, which is like no other: it goes whole or loses
   *     those
   */
  private record Kind(Gang gang, @Nullable SubGroup owner, Map<Part, Long> parts) {}

  private final Gang gang;
  private final Headcount running;
  private final List<List<Member>> units = new ArrayList<>();
  private final Map<Kind, Integer> counts = new HashMap<>();
  private Amounts amounts = Amounts.NONE;

  /** Takes the live members, those first that should stay longest. */
  Spares(Gang gang, List<Member> live) {
    this.gang = gang;
    this.running = Headcount.of(live);
    Deque<List<Member>> left =
        new ArrayDeque<>(gang.isWhole() ? unitsOf(live).reversed() : List.of());
    Headcount present = Headcount.of(live.stream().filter(Member::isSecured).toList());
    Amounts beyondMinResources = gang.heldBeyondMinResources();
    while (!left.isEmpty()) {
      List<Member> unit = left.remove();
      Amounts more = amounts.plus(Victim.amountsOf(unit), 1);
      count(unit, present, -1);
      boolean isBeyondMinimum = canDoWithout(unit, present);
      if (isBeyondMinimum && beyondMinResources.covers(more)) {
        counts.merge(kindOf(unit), 1, Integer::sum);
        amounts = more;
        units.add(unit);
        continue;
      }
      count(unit, present, 1);
      if (ownerOf(unit) != null && !isExtra(unit)) {
        unit.forEach(member -> left.addFirst(List.of(member)));
        continue;
      }
      units.add(unit);
      if (isBeyondMinimum) {
        // Those that remain are of no lower priority, and must not go in its place.
        break;
      }
    }
    units.addAll(left);
  }

  Amounts amounts() {
    return amounts;
  }

  /** Each unit that could go, the first to go first, with how many of its kind may. */
  void forEach(BiConsumer<List<Member>, Allowance> action) {
    for (List<Member> unit : counts.isEmpty() ? List.<List<Member>>of() : units) {
      Kind kind = kindOf(unit);
      if (counts.containsKey(kind)) {
        action.accept(unit, new Allowance(kind, counts.get(kind)));
      }
    }
  }

  /** Subgroups that have lost members come last, as they do no work. */
  private List<List<Member>> unitsOf(List<Member> live) {
    Map<Object, List<Member>> byUnit = new LinkedHashMap<>();
    live.forEach(member ->
        byUnit
            .computeIfAbsent(
                Objects.requireNonNullElse(member.subGroup(), member), _ -> new ArrayList<>())
            .add(member));
    return byUnit.values().stream().sorted(Comparator.comparing(this::isBroken)).toList();
  }

  private boolean isBroken(List<Member> unit) {
    SubGroup subGroup = unit.getFirst().subGroup();
    return subGroup != null && gang.subGroups().lackOf(subGroup) > 0;
  }

  private static void count(List<Member> unit, Headcount present, int sign) {
    unit.stream().filter(Member::isSecured).forEach(member -> present.add(member, sign));
  }

  private boolean canDoWithout(List<Member> unit, Headcount rest) {
    Quorum minimum = gang.minimum();
    SubGroup subGroup = unit.getFirst().subGroup();
    return unit.stream()
            .filter(Member::isSecured)
            .map(member -> member.membership().role())
            .allMatch(role ->
                rest.total() >= minimum.total()
                    && rest.of(role) >= minimum.byRole().getOrDefault(role, 0))
        && (subGroup == null
            || (isExtra(unit)
                ? rest.of(subGroup) >= subGroup.size()
                : canDoWithout(subGroup, rest)));
  }

  private boolean canDoWithout(SubGroup subGroup, Headcount rest) {
    return !gang.subGroups().isWhole(subGroup)
        || gang.subGroupRules().stream()
            .filter(rule -> rule.name().equals(subGroup.rule()))
            .allMatch(rule -> rest.wholeSubGroupsOf(rule.name()) >= rule.minimum());
  }

  private boolean isExtra(List<Member> unit) {
    return unit.size() == 1 && ownerOf(unit) != null;
  }

  private @Nullable SubGroup ownerOf(List<Member> unit) {
    SubGroup subGroup = unit.getFirst().subGroup();
    return subGroup != null && running.of(subGroup) > subGroup.size() ? subGroup : null;
  }

  private Kind kindOf(List<Member> unit) {
    return new Kind(
        gang,
        ownerOf(unit),
        unit.stream().collect(Collectors.groupingBy(Part::of, Collectors.counting())));
  }
}
