package io.merapi.engine.eviction;

import io.merapi.engine.clearing.Occupant;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.Tally;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * What could make way: a pod that is leaving anyway, a surplus member or subgroup, or a whole gang.
 */
public final class Victim implements Occupant {
  final List<Member> members;
  final boolean isWhole;
  final Decision.Ground ground;
  final Map<Allowance, Integer> draws;
  final Loss loss;
  final Amounts amounts;

  /** Of a whole gang's amounts, those of its surplus members. */
  Amounts surplus = Amounts.NONE;

  private final List<Pod> pods;

  Victim(
      List<Member> members,
      boolean isWhole,
      Decision.Ground ground,
      Map<Allowance, Integer> draws,
      Loss loss) {
    this(members, members.stream().map(Member::pod).toList(), isWhole, ground, draws, loss);
  }

  private Victim(
      List<Member> members,
      List<Pod> pods,
      boolean isWhole,
      Decision.Ground ground,
      Map<Allowance, Integer> draws,
      Loss loss) {
    this.members = members;
    this.pods = pods;
    this.isWhole = isWhole;
    this.ground = ground;
    this.draws = draws;
    this.loss = loss;
    this.amounts = amountsOf(members);
  }

  static Victim leaving(Pod pod) {
    return new Victim(
        List.of(), List.of(pod), false, Decision.Ground.PREEMPT, Map.of(), Loss.NOTHING);
  }

  static Amounts amountsOf(List<Member> members) {
    Tally total = new Tally();
    members.forEach(member -> total.add(member.pod().request(), 1));
    return total.snapshot();
  }

  @Override
  public List<Pod> pods() {
    return pods;
  }

  boolean isLeaving() {
    return members.isEmpty();
  }

  public boolean isWhole() {
    return isWhole;
  }

  /** What would be lost of it. */
  public double work() {
    return loss.work();
  }

  public Gang gang() {
    return members.getFirst().gang();
  }

  Queue queue() {
    return Objects.requireNonNull(gang().queue());
  }
}
