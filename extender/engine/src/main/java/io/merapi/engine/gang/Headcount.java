package io.merapi.engine.gang;

import io.merapi.engine.spec.SubGroup;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A number of members: in all, for each role and for each subgroup. */
public final class Headcount {
  private final Map<String, Integer> byRole = new HashMap<>();
  private final Map<SubGroup, Integer> bySubGroup = new HashMap<>();
  private int total;

  public static Headcount of(Collection<Member> members) {
    Headcount headcount = new Headcount();
    members.forEach(member -> headcount.add(member, 1));
    return headcount;
  }

  public void add(Member member, int change) {
    add(member.membership().role(), member.subGroup(), change);
  }

  public void add(String role, @Nullable SubGroup subGroup, int change) {
    total += change;
    byRole.merge(role, change, Headcount::sum);
    if (subGroup != null) {
      bySubGroup.merge(subGroup, change, Headcount::sum);
    }
  }

  public int total() {
    return total;
  }

  public int of(String role) {
    return byRole.getOrDefault(role, 0);
  }

  public int of(SubGroup subGroup) {
    return bySubGroup.getOrDefault(subGroup, 0);
  }

  /** How many subgroups of this rule have all their pods. */
  public int wholeSubGroupsOf(String rule) {
    return (int)
        bySubGroup.keySet().stream()
            .filter(each -> each.rule().equals(rule) && of(each) >= each.size())
            .count();
  }

  Map<SubGroup, Integer> bySubGroup() {
    return bySubGroup;
  }

  private static @Nullable Integer sum(int count, int added) {
    return count + added == 0 ? null : count + added;
  }
}
