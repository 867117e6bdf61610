package io.merapi.engine.gang;

import io.merapi.engine.spec.SubGroup;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** A number of members: in all, for each role and for each subgroup. */
public final class Headcount {
  private final Map<String, Integer> byRole = new HashMap<>();
  private final Map<SubGroup, Integer> bySubGroup = new HashMap<>();
  private final Map<String, Integer> wholeByRule = new HashMap<>();
  private final ToIntFunction<SubGroup> needs;
  private int total;

  public Headcount() {
    this(SubGroup::size);
  }

  /** One in which a subgroup is made whole by so many members, as it has others elsewhere. */
  public Headcount(ToIntFunction<SubGroup> needs) {
    this.needs = needs;
  }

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
      int need = needs.applyAsInt(subGroup);
      int before = of(subGroup);
      bySubGroup.merge(subGroup, change, Headcount::sum);
      if (need > 0 && (before >= need) != (before + change >= need)) {
        wholeByRule.merge(subGroup.rule(), Integer.signum(change), Headcount::sum);
      }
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

  /** How many subgroups of this rule these members make whole. */
  public int wholeSubGroupsOf(String rule) {
    return wholeByRule.getOrDefault(rule, 0);
  }

  Map<SubGroup, Integer> bySubGroup() {
    return bySubGroup;
  }

  private static @Nullable Integer sum(int count, int added) {
    return count + added == 0 ? null : count + added;
  }
}
