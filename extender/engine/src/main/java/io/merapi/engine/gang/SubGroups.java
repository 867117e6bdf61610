package io.merapi.engine.gang;

import io.merapi.engine.spec.SubGroup;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** One gang's members, by subgroup. */
public final class SubGroups {
  private final Map<SubGroup, NavigableSet<Member>> members = new LinkedHashMap<>();
  private final Headcount secured;
  private final Headcount securedOrPlanned;

  SubGroups(Headcount secured, Headcount securedOrPlanned) {
    this.secured = secured;
    this.securedOrPlanned = securedOrPlanned;
  }

  /** Those that have started, lack members, and have the pods to replace them. */
  public Stream<SubGroup> awaitingRepair() {
    return members.keySet().stream().filter(this::awaitsRepair);
  }

  /** In the order in which they should start. */
  public Collection<Member> membersOf(SubGroup subGroup) {
    return Collections.unmodifiableSet(
        members.getOrDefault(subGroup, Collections.emptyNavigableSet()));
  }

  /** How many more members would make it whole, counting planned ones as present. */
  public int lackOf(SubGroup subGroup) {
    return Math.max(0, subGroup.size() - securedOrPlanned.of(subGroup));
  }

  /** Whether it is whole whatever becomes of the plans. */
  public boolean isWhole(SubGroup subGroup) {
    return secured.of(subGroup) >= subGroup.size();
  }

  /** Leaves out the members whose subgroups would not be whole even with them all. */
  public List<Member> completableAmong(Collection<Member> waiting) {
    if (members.isEmpty()) {
      return List.copyOf(waiting);
    }
    Headcount present = Headcount.of(waiting);
    return waiting.stream()
        .filter(member -> {
          SubGroup subGroup = member.subGroup();
          return subGroup == null || present.of(subGroup) >= lackOf(subGroup);
        })
        .toList();
  }

  /** Whether each subgroup that loses any of these members stays whole, or loses all. */
  boolean areSoundWithout(Collection<Member> lost) {
    Headcount losses = Headcount.of(lost);
    return losses.bySubGroup().keySet().stream()
        .allMatch(each ->
            securedOrPlanned.of(each) - losses.of(each) >= each.size()
                || membersOf(each).stream().filter(Member::isLive).count() == losses.of(each));
  }

  private boolean awaitsRepair(SubGroup subGroup) {
    Collection<Member> own = membersOf(subGroup);
    return !isWhole(subGroup)
        && own.stream().anyMatch(member -> member.isSecured() && member.isLive())
        && own.stream().filter(Member::isWaiting).count() >= lackOf(subGroup);
  }

  void add(Member member) {
    SubGroup subGroup = member.subGroup();
    if (subGroup != null) {
      members.computeIfAbsent(subGroup, _ -> new TreeSet<>(Member.START_ORDER)).add(member);
    }
  }

  void remove(Member member) {
    SubGroup subGroup = member.subGroup();
    if (subGroup != null) {
      members.computeIfPresent(
          subGroup, (_, own) -> own.remove(member) && own.isEmpty() ? null : own);
    }
  }
}
