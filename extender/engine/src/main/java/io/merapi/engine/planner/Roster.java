package io.merapi.engine.planner;

import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Headcount;
import io.merapi.engine.gang.Member;
import io.merapi.engine.gang.Quorum;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.SubGroup;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks that a gang has the members for its minimum, and says who is missing or hindered. */
final class Roster {
  private Roster() {}

  /** Null if the waiting members would do, were none of them hindered. */
  static @Nullable Wait checkPresence(Gang gang) {
    Quorum shortfall = gang.shortfall();
    Quorum missing = shortfall.less(count(gang, gang.waiting()));
    if (missing.isEmpty()) {
      return null;
    }
    GroupSpec spec = gang.spec();
    if (spec != null && spec.hint() != null && spec.minMember() == Integer.MAX_VALUE) {
      // A controller holds the group this way while it cannot tell the true minimum.
      return Wait.of(Reason.Cause.MISSING_MEMBERS, spec.hint());
    }
    String hint = spec == null || spec.hint() == null ? "" : "; " + spec.hint();
    String ofSubGroups = describeSubGroups(gang, missing);
    if (ofSubGroups != null) {
      return Wait.of(Reason.Cause.MISSING_MEMBERS, ofSubGroups + hint);
    }
    if (gang.waiting().size() < shortfall.total() || missing.byRole().isEmpty()) {
      int minimum = gang.minimum().total();
      return Wait.of(
          Reason.Cause.MISSING_MEMBERS,
          "the gang has %d of the %d pods that it needs%s"
              .formatted(minimum - missing.total(), minimum, hint));
    }
    Map.Entry<String, Integer> role = missing.byRole().entrySet().iterator().next();
    int minimum = gang.minimum().byRole().getOrDefault(role.getKey(), 0);
    return Wait.of(
        Reason.Cause.MISSING_TASK_MEMBERS,
        "task %s has %d of the %d pods that it needs%s"
            .formatted(role.getKey(), minimum - role.getValue(), minimum, hint));
  }

  /** Null if the ready members will do. Call only once enough are present. */
  static @Nullable Wait checkReadiness(Gang gang, List<Member> ready, long now) {
    Quorum missing = gang.shortfall().less(count(gang, ready));
    if (missing.isEmpty()) {
      return null;
    }
    String hindrance =
        gang.waiting().stream()
            .filter(member ->
                missing.byRole().isEmpty()
                    || member.subGroup() != null
                    || missing.byRole().containsKey(member.membership().role()))
            .map(member -> member.hindrance(now))
            .filter(Objects::nonNull)
            .findFirst()
            .orElseThrow();
    return Wait.of(Reason.Cause.HINDERED_MEMBER, hindrance);
  }

  /** Null unless a planned member waits for its volumes. */
  static @Nullable Wait checkVolumes(Gang gang) {
    return gang.members().stream()
        .filter(member ->
            member.progress() == Member.Progress.PLANNED && member.membership().needsVolumes())
        .findFirst()
        .map(member ->
            Wait.of(
                Reason.Cause.VOLUMES,
                "pod %s has a node, and waits for its volumes to be provisioned"
                    .formatted(member.pod().name())))
        .orElse(null);
  }

  /** For a subgroup that has too few pods to be whole. */
  static String describeShortfall(Gang gang, SubGroup subGroup) {
    long waiting = gang.subGroups().membersOf(subGroup).stream().filter(Member::isWaiting).count();
    return "%s has %d of the %d pods that it needs"
        .formatted(
            subGroup.title(),
            subGroup.size() - gang.subGroups().lackOf(subGroup) + waiting,
            subGroup.size());
  }

  /** Null if subgroups have no part in what is missing. */
  private static @Nullable String describeSubGroups(Gang gang, Quorum missing) {
    Set<Member> completable = Set.copyOf(gang.subGroups().completableAmong(gang.waiting()));
    return gang.waiting().stream()
        .filter(member -> !completable.contains(member))
        .findFirst()
        .map(member -> describeShortfall(gang, Objects.requireNonNull(member.subGroup())))
        .or(() ->
            missing.subGroups().wanted().entrySet().stream()
                .findFirst()
                .map(each ->
                    "the gang has %d of the %d whole subgroups of %s that it needs"
                        .formatted(
                            each.getKey().minimum() - each.getValue(),
                            each.getKey().minimum(),
                            each.getKey().name())))
        .orElse(null);
  }

  private static Headcount count(Gang gang, Collection<Member> members) {
    return Headcount.of(gang.subGroups().completableAmong(members));
  }
}
