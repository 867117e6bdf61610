package io.merapi.engine.eviction;

import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Headcount;
import io.merapi.engine.gang.Member;
import io.merapi.engine.gang.Quorum;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.spec.SubGroup;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a gang runs beyond its minimum: single members, and subgroups, which go only whole. Pods
 * that have succeeded make none that runs spare.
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

  private record Kind(Gang gang, Map<Part, Long> parts) {}

  private final Gang gang;
  private final List<List<Member>> units;
  private final Map<Kind, Integer> counts = new HashMap<>();
  private Amounts amounts = Amounts.NONE;

  /** Takes the live members, those first that should stay longest. */
  Spares(Gang gang, List<Member> live) {
    this.gang = gang;
    this.units = gang.isWhole() ? unitsOf(live).reversed() : List.of();
    Headcount present = Headcount.of(live.stream().filter(Member::isSecured).toList());
    Amounts beyondMinResources = gang.heldBeyondMinResources();
    for (List<Member> unit : units) {
      if (!takeOff(unit, present)) {
        continue;
      }
      Amounts more = amounts.plus(Victim.amountsOf(unit), 1);
      if (!beyondMinResources.covers(more)) {
        // Those that remain are of no lower priority, and must not go in its place.
        break;
      }
      counts.merge(kindOf(unit), 1, Integer::sum);
      amounts = more;
    }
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

  /** Takes the unit off the count, if the minimum can do without it. */
  private boolean takeOff(List<Member> unit, Headcount present) {
    List<Member> secured = unit.stream().filter(Member::isSecured).toList();
    SubGroup subGroup = unit.getFirst().subGroup();
    boolean wasWhole = subGroup != null && gang.subGroups().isWhole(subGroup);
    Quorum minimum = gang.minimum();
    secured.forEach(member -> present.add(member, -1));
    boolean isSpare =
        secured.stream()
                .map(member -> member.membership().role())
                .allMatch(role ->
                    present.total() >= minimum.total()
                        && present.of(role) >= minimum.byRole().getOrDefault(role, 0))
            && (!wasWhole || hasEnoughLike(Objects.requireNonNull(subGroup), present));
    if (!isSpare) {
      secured.forEach(member -> present.add(member, 1));
    }
    return isSpare;
  }

  private boolean hasEnoughLike(SubGroup subGroup, Headcount present) {
    return gang.subGroupRules().stream()
        .filter(rule -> rule.name().equals(subGroup.rule()))
        .allMatch(rule -> present.wholeSubGroupsOf(rule.name()) >= rule.minimum());
  }

  private Kind kindOf(List<Member> unit) {
    return new Kind(
        gang, unit.stream().collect(Collectors.groupingBy(Part::of, Collectors.counting())));
  }
}
