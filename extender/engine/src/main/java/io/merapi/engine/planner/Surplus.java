package io.merapi.engine.planner;

import io.merapi.engine.clearing.Goal;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.gang.Quorum;
import io.merapi.engine.placement.Batch;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.spec.SubGroup;
import io.merapi.engine.state.State;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sorts a whole gang's waiting members into those that start together: one pod, or a subgroup. */
final class Surplus {
  /** Room is made for so many surplus members or subgroups of a gang at a time. */
  private static final int MOST_AT_ONCE = 64;

  private final State state;
  private final Gang gang;
  private final Map<SubGroup, List<Member>> cores = new HashMap<>();
  private final Map<Member, List<Batch.Likeness>> kindsOfCores = new HashMap<>();
  private final Map<SubGroup, Boolean> tied = new HashMap<>();

  Surplus(State state, Gang gang) {
    this.state = state;
    this.gang = gang;
  }

  /** What each broken subgroup lacks. */
  List<List<Member>> repairs() {
    return gang.subGroups()
        .awaitingRepair()
        .map(this::coreOf)
        .filter(core -> !core.isEmpty())
        .toList();
  }

  /** The units of these members, then the repairs, and then the rest. Some may come twice. */
  Iterator<List<Member>> inOrder(Stream<Member> first) {
    return Stream.concat(
            Stream.concat(unitsOf(first), repairs().stream()), unitsOf(gang.waiting().stream()))
        .iterator();
  }

  /** Who must start for this member to, or nobody if it cannot for now. */
  List<Member> unitOf(Member member) {
    SubGroup subGroup = member.subGroup();
    if (!isReady(member)) {
      return List.of();
    }
    return subGroup == null || gang.subGroups().isWhole(subGroup)
        ? List.of(member)
        : coreOf(subGroup);
  }

  /** Equal for units that would fare alike. */
  List<Batch.Likeness> kindOf(List<Member> unit) {
    return unit.size() == 1
        ? findKindOf(unit)
        : kindsOfCores.computeIfAbsent(unit.getFirst(), _ -> findKindOf(unit));
  }

  /** Why a member has no unit. */
  Wait whyNot(Member member) {
    SubGroup subGroup = member.subGroup();
    Collection<Member> peers = subGroup == null ? List.of() : gang.subGroups().membersOf(subGroup);
    return Stream.concat(Stream.of(member), peers.stream().filter(Member::isWaiting))
        .map(each -> each.hindrance(state.now()))
        .filter(Objects::nonNull)
        .findFirst()
        .map(hindrance -> Wait.of(Reason.Cause.HINDERED_MEMBER, hindrance))
        .orElseGet(() -> whyNot(Objects.requireNonNull(subGroup)));
  }

  Goal goalOf(List<Member> members) {
    return new Goal(state, gang, members, Quorum.of(members.size()), () -> true);
  }

  /** For each kind, many units at once and then ever fewer, as each eviction takes its time. */
  List<Goal> goalsFor(Set<List<Batch.Likeness>> kinds) {
    Map<List<Batch.Likeness>, List<List<Member>>> byKind =
        unitsOf(gang.waiting().stream()).collect(Collectors.groupingBy(this::kindOf));
    List<Goal> goals = new ArrayList<>();
    for (List<Batch.Likeness> kind : kinds) {
      List<List<Member>> alike =
          byKind.getOrDefault(kind, List.of()).stream().limit(MOST_AT_ONCE).toList();
      for (int count = alike.size(); count > 0; count /= 2) {
        goals.add(goalOf(alike.subList(0, count).stream().flatMap(List::stream).toList()));
      }
    }
    return goals;
  }

  private Wait whyNot(SubGroup subGroup) {
    return Wait.of(
        Reason.Cause.MISSING_MEMBERS,
        gang.subGroups().lackOf(subGroup) > 0
            ? Roster.describeShortfall(gang, subGroup)
            : "the rest of %s is starting".formatted(subGroup.title()));
  }

  /** Each once. */
  private Stream<List<Member>> unitsOf(Stream<Member> members) {
    Set<Member> leaders = new HashSet<>();
    return members
        .map(this::unitOf)
        .filter(unit -> !unit.isEmpty() && leaders.add(unit.getFirst()));
  }

  private List<Batch.Likeness> findKindOf(List<Member> unit) {
    SubGroup subGroup = unit.getFirst().subGroup();
    boolean isTied = subGroup != null && tied.computeIfAbsent(subGroup, this::isTiedToADomain);
    return unit.stream()
        .map(Batch.Likeness::of)
        .map(each -> isTied ? each : each.acrossSubGroups())
        .toList();
  }

  private boolean isTiedToADomain(SubGroup subGroup) {
    return subGroup.topology() != null
        && gang.subGroups().membersOf(subGroup).stream().anyMatch(Member::mayStay);
  }

  private List<Member> coreOf(SubGroup subGroup) {
    return cores.computeIfAbsent(
        subGroup,
        _ -> {
          int lack = gang.subGroups().lackOf(subGroup);
          List<Member> core =
              gang.subGroups().membersOf(subGroup).stream()
                  .filter(this::isReady)
                  .limit(lack)
                  .toList();
          return core.size() < lack ? List.of() : core;
        });
  }

  private boolean isReady(Member member) {
    return member.isWaiting() && member.hindrance(state.now()) == null;
  }
}
